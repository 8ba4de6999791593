specifications:
  GN162:
    panel: Ocular Anterior Segment Disorder
    version: "1.0"
    url: https://cspec.genome.network/cspec/ui/svi/doc/GN162
    genes:
      PAX6: {transcript: [NM_001368894, ENST00000640368], aliases: ["HGNC:8620", ENSG00000007372]}
    note: >-
      The panel scores stop-lost variants, and some splice variants in the 5' UTR, under PVS1. It
      gives "other" variants BP4 for a low SpliceAI. In-frame and stop-lost ones are left to a
      curator.
    missense:
      PP3: {Moderate: REVEL >= 0.9, Supporting: REVEL >= 0.70}
      BP4: {Supporting: {all: [REVEL <= 0.29, SpliceAI <= 0.1]}}
    splicing:
      - PP3: {Supporting: SpliceAI >= 0.2}
      - for: [synonymous, intronic, utr]
        BP4: {Supporting: SpliceAI <= 0.1}
      - for: [inframe, stop_lost]
        BP4:
          Supporting:
            all:
              - SpliceAI <= 0.1
              - manual_review: a splice score says nothing of the change to the protein
