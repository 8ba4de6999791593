specifications:
  GN106:
    panel: X-linked Inherited Retinal Disease
    version: "1.0"
    url: https://cspec.genome.network/cspec/ui/svi/doc/GN106
    genes:
      RPGR: {transcript: [NM_001034853, ENST00000645032], aliases: ["HGNC:10295", ENSG00000156313]}
    note: >-
      The panel's Stand Alone BP4 is given as VeryStrong. Its splice BP4 is printed at every level,
      and is given at the lowest. "Non-coding" is read as intronic, UTR or in a non-coding exon. The
      VCF does not say which base of an exon's end a variant is on. Where the rule depends on that,
      a variant in the splice region is left to a curator.
    missense:
      PP3:
        Strong:
          all:
            - REVEL >= 0.932
            - SpliceAI < 0.2
            - any: [REVEL > 0.932, manual_review: no printed band holds exactly 0.932]
        Moderate: {all: [REVEL >= 0.773, SpliceAI < 0.2]}
        Supporting: {all: [REVEL >= 0.644, SpliceAI < 0.2]}
      BP4:
        VeryStrong: REVEL <= 0.003
        Strong: REVEL <= 0.016
        Moderate: REVEL <= 0.183
        Supporting: REVEL <= 0.290
    splicing:
      - PP3:
          Supporting:
            all:
              - SpliceAI >= 0.2
              - in splice_region
              - manual_review: only the first two and last two bases of an exon count
      - for: [intronic]
        PP3: {Supporting: {all: [SpliceAI >= 0.2, in splice_region, within +6/-6]}}
      - for: [synonymous, intronic, utr, noncoding]
        BP4: {Supporting: SpliceAI <= 0.1}

  GN126:
    panel: X-linked Inherited Retinal Disease
    version: "1.0"
    url: https://cspec.genome.network/cspec/ui/svi/doc/GN126
    genes:
      RS1: {transcript: [NM_000330, ENST00000379984], aliases: ["HGNC:10457", ENSG00000102104]}
    note: >-
      The panel's Stand Alone BP4 is given as VeryStrong. "Non-coding" is read as intronic, UTR or
      in a non-coding exon.
    missense:
      PP3:
        Strong: {all: [REVEL > 0.931, SpliceAI < 0.2]}
        Moderate: {all: [REVEL >= 0.773, SpliceAI < 0.2]}
        Supporting: {all: [REVEL >= 0.644, SpliceAI < 0.2]}
      BP4:
        VeryStrong: {all: [REVEL <= 0.003, SpliceAI <= 0.1]}
        Strong: {all: [REVEL <= 0.016, SpliceAI <= 0.1]}
        Moderate: {all: [REVEL <= 0.183, SpliceAI <= 0.1]}
        Supporting: {all: [REVEL <= 0.290, SpliceAI <= 0.1]}
    splicing:
      - PP3:
          Supporting:
            all:
              - SpliceAI >= 0.2
              - manual_review: follow the flowchart in the panel's PVS1 decision tree
      - for: [synonymous, intronic, utr, noncoding]
        BP4: {Supporting: SpliceAI <= 0.1}
