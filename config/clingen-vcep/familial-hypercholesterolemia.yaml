specifications:
  GN013:
    panel: Familial Hypercholesterolemia
    version: "1.2"
    url: https://cspec.genome.network/cspec/ui/svi/doc/GN013
    genes:
      LDLR: {transcript: [NM_000527, ENST00000558518], aliases: ["HGNC:6547", ENSG00000130164]}
    note: >-
      The MaxEntScan ratios are those of the specification's Figure 2, as the panel's curators quote
      them in ClinGen's Evidence Repository.
    missense:
      PP3: {Supporting: REVEL >= 0.75}
      BP4:
        Supporting:
          all:
            - REVEL <= 0.5
            - unless: MaxEntScan_ratio < 1.0
            - &no-new-site {unchecked: MaxEntScan must rule out a new or cryptic splice site}
    splicing:
      - PP3:
          Supporting:
            any:
              - MaxEntScan_ratio < 0.8
              - all:
                  - MaxEntScan_ratio is missing
                  - manual_review: away from the native sites, follow Figure 2
      - for: [missense]
        PP3: {Supporting: MaxEntScan_ratio < 0.8}
      - for: [intronic]
        BP4: {Supporting: MaxEntScan_ratio >= 1.0}
      - for: [synonymous]
        BP4: {Supporting: {all: [MaxEntScan_ratio >= 1.0, *no-new-site]}}
