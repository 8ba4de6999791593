specifications:
  GN120: &leber
    panel: Leber Congenital Amaurosis/early onset Retinal Dystrophy
    version: "1.0"
    url: https://cspec.genome.network/cspec/ui/svi/doc/GN120
    genes:
      RPE65: {transcript: [NM_000329, ENST00000262340], aliases: ["HGNC:10294", ENSG00000116745]}
    note: >-
      The VCF does not say which base of an exon's end a variant is on. Where the rule depends on
      that, a variant in the splice region is left to a curator.
    missense:
      PP3:
        Moderate: &revel-moderate
          all:
            - REVEL >= 0.774
            - &no-splice-effect {unless: SpliceAI >= 0.2}  # That has Supporting only.
        Supporting: REVEL >= 0.644
      BP4: &revel-benign
        Moderate:
          all:
            - REVEL <= 0.183
            - SpliceAI < 0.1
            - &distance {unchecked: SpliceAI must be run with a distance of 500}
        Supporting: {all: [REVEL <= 0.290, SpliceAI < 0.1, *distance]}
    splicing:
      - PP3: {Supporting: SpliceAI >= 0.2}
      - for: [intronic]
        BP4: {Supporting: {all: [SpliceAI <= 0.1, not within +6/-20, *distance]}}
      - for: [synonymous]
        BP4:
          Supporting:
            all:
              - SpliceAI <= 0.1
              - *distance
              - any:
                  - not in splice_region
                  - manual_review: the first base and last three bases of an exon get no BP4

  GN167: &leber-with-utr
    <<: *leber
    version: "1.0"
    url: https://cspec.genome.network/cspec/ui/svi/doc/GN167
    genes:
      GUCY2D: {transcript: [NM_000180, ENST00000254854], aliases: ["HGNC:4689", ENSG00000132518]}
    utr:
      PP3: {Supporting: CADD >= 20.0}

  GN208:
    <<: *leber-with-utr
    version: "1.0"
    url: https://cspec.genome.network/cspec/ui/svi/doc/GN208
    genes:
      AIPL1: {transcript: [NM_014336, ENST00000381129], aliases: ["HGNC:359", ENSG00000129221]}
    missense:
      PP3:
        Strong:
          all:
            - REVEL > 0.92
            - *no-splice-effect
            - manual_review: Moderate is misprinted as ending at 0.092, and Strong as from 0.093
        Moderate: *revel-moderate
        Supporting: REVEL >= 0.644
      BP4: *revel-benign

  GN226:
    <<: *leber-with-utr
    version: "1.0"
    url: https://cspec.genome.network/cspec/ui/svi/doc/GN226
    genes:
      CEP290: {transcript: [ENST00000552810, NM_025114], aliases: ["HGNC:29021", ENSG00000198707]}
    missense:
      PP3:
        Moderate: {all: [CADD >= 28.1, *no-splice-effect]}
        Supporting: CADD >= 25.3
      BP4:
        Moderate: {all: [CADD <= 0.15, SpliceAI < 0.1, *distance]}
        Supporting: {all: [CADD <= 17.3, SpliceAI < 0.1, *distance]}
