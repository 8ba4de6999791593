specifications:
  GN081: &von-willebrand
    panel: von Willebrand Disease
    version: "1.0"
    url: https://cspec.genome.network/cspec/ui/svi/doc/GN081
    genes:
      VWF: {transcript: [NM_000552, ENST00000261405], aliases: ["HGNC:12726", ENSG00000110799]}
    note: >-
      The panel gives "other" variants BP4 for a low SpliceAI. In-frame and stop-lost ones are left
      to a curator.
    missense:
      PP3: {Supporting: REVEL >= 0.644}
      BP4: {Supporting: {all: [REVEL <= 0.290, SpliceAI < 0.1]}}
    splicing:
      - for: [missense]
        PP3: {Supporting: SpliceAI >= 0.5}
      - for: [inframe, stop_lost, synonymous, intronic, utr]
        PP3:
          Supporting:
            all:
              - SpliceAI >= 0.5
              - manual_review: the splice PP3 may be meant for missense variants only
      - for: [synonymous, intronic, utr]
        BP4: {Supporting: SpliceAI < 0.1}
      - for: [inframe, stop_lost]
        BP4:
          Supporting:
            all:
              - SpliceAI < 0.1
              - manual_review: a splice score says nothing of the change to the protein

  GN090:
    <<: *von-willebrand
    version: "1.0"
    url: https://cspec.genome.network/cspec/ui/svi/doc/GN090
    genes:
      VWF: {transcript: [NM_000552, ENST00000261405], aliases: ["HGNC:12726", ENSG00000110799]}
