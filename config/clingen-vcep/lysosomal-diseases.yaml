specifications:
  GN010:
    panel: Lysosomal Diseases
    version: "2.0"
    url: https://cspec.genome.network/cspec/ui/svi/doc/GN010
    genes:
      GAA: {transcript: [NM_000152, ENST00000302262], aliases: ["HGNC:4065", ENSG00000171298]}
    note: >-
      The panel gives no BP4 beside a cryptic site or a predicted splice effect. That is read as a
      SpliceAI of 0.2 or more.
    missense:
      PP3: {Supporting: REVEL > 0.7}
      BP4:
        Supporting: {all: [REVEL < 0.5, &no-splice-effect {unless: SpliceAI >= 0.2}]}
    inframe:
      PP3:
        Supporting:
          at_least: 2
          of:
            - PROVEAN <= -2.5
            - MutationTaster in D A
            - &mutpred {manual_review: MutPred-Indel has no cut-off here, show: MutPredIndel}
      BP4:
        Supporting: {all: [PROVEAN > -2.5, MutationTaster in N P, *mutpred, *no-splice-effect]}
    splicing:
      - PP3: {Supporting: SpliceAI > 0.5}
        BP4: {Supporting: SpliceAI < 0.2}

  GN091:
    panel: Lysosomal Diseases
    version: "1.2"
    url: https://cspec.genome.network/cspec/ui/svi/doc/GN091
    genes:
      IDUA: {transcript: [NM_000203, ENST00000514224], aliases: ["HGNC:5391", ENSG00000127415]}
    note: >-
      The panel's line for a low SpliceAI stands under BP4 but names PP3. It is read as BP4. The
      panel gives no BP4 beside a cryptic site or a predicted splice effect. That is read as a
      SpliceAI of 0.2 or more.
    missense:
      PP3: {Moderate: REVEL > 0.773, Supporting: REVEL >= 0.644}
      BP4: {Supporting: {all: [REVEL < 0.290, *no-splice-effect]}}
    inframe:
      PP3: {Supporting: {all: [MutationTaster in D A, MutPredIndel > 0.5]}}
      BP4:
        Supporting:
          all: [PROVEAN > -2.5, MutationTaster in N P, MutPredIndel < 0.5, *no-splice-effect]
    splicing:
      - PP3: {Supporting: SpliceAI > 0.2}
        BP4: {Supporting: SpliceAI <= 0.1}
