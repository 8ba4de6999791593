specifications:
  GN021:
    panel: ACADVL
    version: "2.2"
    url: https://cspec.genome.network/cspec/ui/svi/doc/GN021
    genes:
      ACADVL: {transcript: [NM_000018, ENST00000356839], aliases: ["HGNC:92", ENSG00000072778]}
    note: >-
      The panel gives no BP4 beside a cryptic site or a predicted splice effect. That is read as a
      SpliceAI of 0.2 or more.
    missense:
      PP3: {Supporting: REVEL > 0.75}
      BP4:
        Supporting: {all: [REVEL < 0.5, &no-cryptic-site {unless: SpliceAI >= 0.2}]}
    inframe:
      PP3: {Supporting: MutationTaster in D A}
      BP4: {Supporting: {all: [MutationTaster in N P, *no-cryptic-site]}}
    splicing:
      - PP3: {Supporting: SpliceAI >= 0.5}
        BP4: {Supporting: SpliceAI <= 0.1}
