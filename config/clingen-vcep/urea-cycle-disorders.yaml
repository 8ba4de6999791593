specifications:
  GN156:
    panel: Urea Cycle Disorders
    version: "1.0"
    url: https://cspec.genome.network/cspec/ui/svi/doc/GN156
    genes:
      OTC: {transcript: [NM_000531, ENST00000039007], aliases: ["HGNC:8512", ENSG00000036473]}
    note: >-
      PP3 and PM1 together stop at Strong. In-frame variants are left to PM4. The VCF does not say
      which base of an exon's end a variant is on. Where the rule depends on that, a variant in the
      splice region is left to a curator.
    missense:
      PP3: {Strong: REVEL >= 0.932, Moderate: REVEL >= 0.773, Supporting: REVEL >= 0.644}
      BP4: {Strong: REVEL <= 0.016, Moderate: REVEL <= 0.183, Supporting: REVEL <= 0.290}
    splicing:
      - for: [missense, synonymous, utr, splice_region]
        PP3: {Supporting: {all: [SpliceAI >= 0.20, in splice_region]}}
      - for: [intronic]
        PP3: {Supporting: SpliceAI >= 0.20}
        BP4: {Supporting: SpliceAI < 0.1}
      - for: [synonymous]
        BP4:
          Supporting:
            all:
              - SpliceAI < 0.1
              - any:
                  - not in splice_region
                  - manual_review: the first base and last three bases of an exon get no BP4
