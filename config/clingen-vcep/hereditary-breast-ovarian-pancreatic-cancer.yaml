specifications:
  GN020:
    panel: Hereditary Breast, Ovarian and Pancreatic Cancer
    version: "1.6"
    url: https://cspec.genome.network/cspec/ui/svi/doc/GN020
    genes:
      ATM:
        # The second is the MANE partner, and the third is the one that the panel names.
        transcript: [NM_000051, ENST00000675843, ENST00000278616]
        aliases: ["HGNC:795", ENSG00000149311]
    missense:
      PP3: {Supporting: REVEL > 0.7333}
      BP4: {Supporting: REVEL <= 0.249}
    splicing:
      - for: [missense, inframe, synonymous, intronic]
        PP3: {Supporting: SpliceAI >= 0.2}
      - BP4: {Supporting: SpliceAI <= 0.1}

  GN077:
    panel: Hereditary Breast, Ovarian and Pancreatic Cancer
    version: "1.3"
    url: https://cspec.genome.network/cspec/ui/svi/doc/GN077
    genes:
      PALB2: {transcript: [NM_024675, ENST00000261584], aliases: ["HGNC:26144", ENSG00000083093]}
    note: >-
      The panel gives all but missense variants BP4 for a low SpliceAI. That is read as synonymous,
      intronic and UTR variants.
    missense: not_applicable
    splicing:
      - for: [missense, inframe, synonymous, intronic]
        PP3: {Supporting: SpliceAI >= 0.2}
      - for: [synonymous, intronic, utr]
        BP4: {Supporting: SpliceAI <= 0.1}
