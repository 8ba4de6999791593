specifications:
  GN019:
    panel: Glaucoma
    version: "2.1"
    url: https://cspec.genome.network/cspec/ui/svi/doc/GN019
    genes:
      MYOC: {transcript: [NM_000261, ENST00000037502], aliases: ["HGNC:7610", ENSG00000034971]}
    note: >-
      The panel has no splice PP3. It gives "other" variants BP4 for a low SpliceAI. In-frame and
      stop-lost ones are left to a curator.
    missense:
      PP3: {Strong: REVEL >= 0.932, Moderate: REVEL >= 0.773, Supporting: REVEL >= 0.644}
      BP4: {Strong: REVEL <= 0.016, Moderate: REVEL <= 0.183, Supporting: REVEL <= 0.290}
    splicing:
      - for: [synonymous, intronic, utr]
        BP4: {Supporting: SpliceAI <= 0.1}
      - for: [inframe, stop_lost]
        BP4:
          Supporting:
            all:
              - SpliceAI <= 0.1
              - manual_review: a splice score says nothing of the change to the protein

  GN104:
    panel: Glaucoma
    version: "2.0"
    url: https://cspec.genome.network/cspec/ui/svi/doc/GN104
    genes:
      CYP1B1: {transcript: [NM_000104, ENST00000610745], aliases: ["HGNC:2597", ENSG00000138061]}
    note: PP3 and PM1 together stop at 4 points; with PM5 at 5, and with PS1 at 6.
    missense:
      PP3:
        Strong: REVEL >= 0.932
        Moderate: REVEL >= 0.773
        Supporting:
          any:
            - REVEL >= 0.644
            - all: [REVEL is missing, AlphaMissense >= 0.792]
      BP4:
        Strong: {all: [REVEL <= 0.016, SpliceAI <= 0.1]}
        Moderate: {all: [REVEL <= 0.183, SpliceAI <= 0.1]}
        Supporting:
          any:
            - all: [REVEL <= 0.290, SpliceAI <= 0.1]
            - all: [REVEL is missing, AlphaMissense <= 0.169]
    splicing:
      - PP3: {Supporting: SpliceAI >= 0.2}
      - for: [synonymous, intronic, utr]  # Not where PM4 applies.
        BP4: {Supporting: SpliceAI <= 0.1}
