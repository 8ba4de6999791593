specifications:
  GN024:
    panel: DICER1 and miRNA-Processing Gene
    version: "1.4"
    url: https://cspec.genome.network/cspec/ui/svi/doc/GN024
    genes:
      DICER1: {transcript: [NM_177438, ENST00000343455], aliases: ["HGNC:17098", ENSG00000100697]}
    note: >-
      "Non-coding" is read as intronic, UTR or in a non-coding exon.
    missense:
      PP3: {Supporting: REVEL >= 0.750}
      BP4:
        Supporting:
          all:
            - REVEL < 0.500
            - unchecked: MaxEntScan and SpliceAI must both predict no effect on splicing
    splicing:
      - PP3:
          Supporting: &concordance
            manual_review: MaxEntScan and SpliceAI must agree, and have no cut-offs
            show: [MaxEntScan_ratio, SpliceAI]
      - for: [missense]
        PP3:
          Supporting: {all: [MaxEntScan_ratio < 1, *concordance]}
      - for: [synonymous, intronic, utr, noncoding]
        BP4: {Supporting: *concordance}
