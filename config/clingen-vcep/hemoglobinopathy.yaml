specifications:
  GN170: &globin
    panel: Hemoglobinopathy
    version: "1.0"
    url: https://cspec.genome.network/cspec/ui/svi/doc/GN170
    genes:
      HBB: {transcript: [NM_000518, ENST00000335295], aliases: ["HGNC:4827", ENSG00000244734]}
    note: >-
      "Non-coding" is read as intronic, UTR, in a non-coding exon, or upstream as far as the
      annotator goes (5 kb in VEP).
    missense:
      PP3:
        Supporting:
          any:
            - REVEL > 0.8
            - all: [REVEL is missing, CADD > 23.5]
      BP4:
        Supporting:
          all:
            - SpliceAI <= 0.3
            - any:
                - REVEL < 0.7
                - all: [REVEL is missing, CADD <= 20]
    synonymous: &cadd
      PP3: {Supporting: CADD > 12}
      BP4: {Supporting: {all: [CADD <= 11, SpliceAI <= 0.3]}}
    inframe: *cadd
    stop_lost: *cadd
    intronic: *cadd
    utr: *cadd
    noncoding: *cadd
    upstream: *cadd
    splicing:
      - PP3: &splice {Supporting: SpliceAI > 0.3}
      - {for: [upstream], PP3: *splice}

  GN173:
    <<: *globin
    version: "1.0"
    url: https://cspec.genome.network/cspec/ui/svi/doc/GN173
    genes:
      HBA2: {transcript: [NM_000517, ENST00000251595], aliases: ["HGNC:4824", ENSG00000188536]}
