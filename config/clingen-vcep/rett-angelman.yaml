specifications:
  GN032: &rett
    panel: Rett and Angelman-like Disorders
    version: "6.0"
    url: https://cspec.genome.network/cspec/ui/svi/doc/GN032
    genes:
      TCF4: {transcript: [NM_001083962, ENST00000354452], aliases: ["HGNC:11634", ENSG00000196628]}
    missense:
      PP3: {Supporting: REVEL >= 0.644}
      BP4: {Supporting: REVEL <= 0.290}
    splicing:
      - PP3: {Supporting: SpliceAI >= 0.2}
        BP4: {Supporting: SpliceAI <= 0.1}

  GN034:
    <<: *rett
    version: "6.0"
    url: https://cspec.genome.network/cspec/ui/svi/doc/GN034
    genes:
      CDKL5: {transcript: [NM_001323289, ENST00000623535], aliases: ["HGNC:11411", ENSG00000008086]}

  GN035:
    <<: *rett
    version: "6.0"
    url: https://cspec.genome.network/cspec/ui/svi/doc/GN035
    genes:
      FOXG1: {transcript: [NM_005249, ENST00000313071], aliases: ["HGNC:3811", ENSG00000176165]}

  GN036:
    <<: *rett
    version: "6.0"
    url: https://cspec.genome.network/cspec/ui/svi/doc/GN036
    genes:
      MECP2: {transcript: [NM_004992, ENST00000303391], aliases: ["HGNC:6990", ENSG00000169057]}

  GN037:
    <<: *rett
    version: "7.0"
    url: https://cspec.genome.network/cspec/ui/svi/doc/GN037
    genes:
      UBE3A: {transcript: [NM_130838, ENST00000438097], aliases: ["HGNC:12496", ENSG00000114062]}
    note: >-
      NM_130838 has no MANE partner. ENST00000438097 is accepted too, as every variant in ClinGen's
      Evidence Repository has the same c. name on it.

  GN033:
    <<: *rett
    version: "6.0"
    url: https://cspec.genome.network/cspec/ui/svi/doc/GN033
    genes:
      SLC9A6: {transcript: [NM_006359, ENST00000370698], aliases: ["HGNC:11079", ENSG00000198689]}
    note: >-
      0.664 is as printed. The panel's other genes have 0.644. NM_006359 has no MANE partner.
      ENST00000370698 is accepted too, as every variant in ClinGen's Evidence Repository has the
      same c. name on it.
    missense:
      PP3: {Supporting: REVEL >= 0.664}
      BP4: {Supporting: REVEL <= 0.290}
