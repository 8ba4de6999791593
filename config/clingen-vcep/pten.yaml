specifications:
  GN003:
    panel: PTEN
    version: "3.2"
    url: https://cspec.genome.network/cspec/ui/svi/doc/GN003
    genes:
      PTEN: {transcript: [NM_000314, ENST00000371953], aliases: ["HGNC:9588", ENSG00000171862]}
    note: >-
      The panel gives no code to a variant that may affect the splice sites of intron 1 (between
      c.79 and c.80), and advises caution at the acceptor of intron 6 (before c.635). Both are read
      as the annotator's splice region.
    missense:
      PP3: {Supporting: REVEL > 0.7}
      BP4:
        Supporting:
          all:
            - REVEL < 0.5
            - &not-at-intron-1
              unless:
                all:
                  - in splice_region
                  - {coding_position: [77-82], transcript: &pten [NM_000314, ENST00000371953]}
            - &caution-at-intron-6
              unless:
                all:
                  - in splice_region
                  - {coding_position: [635-637], transcript: *pten}
                  - manual_review: the panel asks for caution at the acceptor of intron 6
    splicing:
      - for: [synonymous, intronic]
        PP3:
          Supporting:
            all:
              - SpliceAI >= 0.5
              - varSEAK >= 4
              - *not-at-intron-1
              - *caution-at-intron-6
        BP4:
          Supporting:
            all:
              - SpliceAI <= 0.2
              - varSEAK <= 2
              - *not-at-intron-1
              - *caution-at-intron-6
