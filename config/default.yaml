# What every config starts from. The keys are explained in docs/config.md.
# Cut-offs are model-transcribed from the papers' tables. `fields` are in order of preference.
description: REVEL alone, with Pejaver 2022, Bergquist 2025 and Walker 2023 cut-offs (always loaded)

consensus: {tools: [REVEL]}
splicing: true

tools:
  AlphaMissense:
    source: &bergquist Bergquist et al. 2025, Genet Med 27:101402, Table 1 (PMID 40084623)
    range: [0, 1]
    PP3: {Supporting: ">= 0.792", Moderate: ">= 0.906", 3: ">= 0.972", Strong: ">= 0.990"}
    BP4: {Supporting: "<= 0.169", Moderate: "<= 0.099", 3: "<= 0.070"}
    fields: [AlphaMissense_score, am_pathogenicity, AlphaMissense]
    vep: --plugin AlphaMissense,file=FILE, or the dbNSFP plugin's column AlphaMissense_score
    lookalikes:
      "AM_MAIN": which isoform it holds is not stated
      "AM_ISO": which isoform it holds is not stated
      "am_class": a label, not a score

  BayesDel:
    source: &pejaver Pejaver et al. 2022, AJHG 109:2163, Table 2 (PMID 36413997)
    aliases: [BayesDel_noAF]
    range: [-2, 2]
    PP3: {Supporting: ">= 0.13", Moderate: ">= 0.27", Strong: ">= 0.50"}
    BP4: {Supporting: "<= -0.18", Moderate: "<= -0.36"}
    fields: [BayesDel_noAF_score, BayesDel_noAF, BayesDel_nsfp33a_noAF]
    vep: the dbNSFP plugin's column BayesDel_noAF_score, which has no in-frame changes
    lookalikes:
      "BayesDel_addAF*": includes allele frequency; the calibration is for noAF
      "BayesDel": VEP's plugin is documented with the addAF file; the calibration is for noAF

  CADD:
    source: *pejaver
    aliases: [CADD_PHRED]
    scope: allele
    range: [0, 99]
    PP3: {Supporting: ">= 25.3", Moderate: ">= 28.1"}
    BP4: {Supporting: "<= 22.7", Moderate: "<= 17.3", Strong: "<= 0.15"}
    fields:
      - CADD_PHRED
      - CADD_phred
      - cadd_phred
      - CADD_Phred
      - CADD13_PHRED
      - CADD_PHRED_score
      - CADD
      - CADDv1.6_PHRED
      - {name: cadd, missing: ["0"]}  # Talos fills absent scores with 0.
    vep: --plugin CADD,snv=FILE,indels=FILE, or for missense the dbNSFP plugin's column CADD_phred
    lookalikes:
      "CADD*raw*": not PHRED-scaled
      "CADD_phred_hg19": another model
      "CADD_SNV": may be raw or PHRED-scaled
      "CADD_INDEL": may be raw or PHRED-scaled

  EA:
    source: *pejaver
    aliases: [EvolutionaryAction]
    range: [0, 1]
    PP3: {Supporting: ">= 0.685", Moderate: ">= 0.821"}
    BP4: {Supporting: "<= 0.262", Moderate: "<= 0.069"}
    fields: [EA_1.0, EA_score]
    vep: --custom with a file of Evolutionary Action scores from 0 to 1, named under `field`
    lookalikes:
      "EA": may be on the scale of 0 to 100, or something else altogether

  ESM1b:
    source: *bergquist
    range: [-50, 50]
    PP3: {Supporting: "<= -10.7", Moderate: "<= -12.2", 3: "<= -14.0", Strong: "<= -24.0"}
    BP4: {Supporting: ">= -6.3", Moderate: ">= -3.1", 3: ">= 8.8"}
    fields: [ESM1b_score, ESM1b]
    vep: the dbNSFP plugin's column ESM1b_score
    lookalikes:
      "*ESM1v*": another model

  FATHMM:
    source: *pejaver
    range: [-25, 25]
    PP3: {Supporting: "<= -4.14", Moderate: "<= -5.04"}
    BP4: {Supporting: ">= 3.32", Moderate: ">= 4.69"}
    fields: [FATHMM_score, {name: FATHMM, entries_only: true}, LJB2_FATHMM]
    vep: the dbNSFP plugin's column FATHMM_score (dbNSFP 4 or older)
    lookalikes:
      "fathmm?MKL*": another tool
      "fathmm?XF*": another tool
      "fathmm": may be any of the FATHMM tools

  GERP:
    source: *pejaver
    aliases: [GERP++_RS]
    scope: position
    range: [-20, 10]
    BP4: {Supporting: "<= 2.70", Moderate: "<= -4.54"}
    fields:
      - GERP++_RS
      - GERPpp_RS
      - GERP_RS
      - LJB2_GERP++
      - {name: gerp_rs, missing: ["0"]}
    vep: the dbNSFP plugin's column GERP++_RS
    lookalikes:
      "GERP*_NR": the neutral rate
      "GERP_*_mammals": another alignment
      "GERP": may be another alignment than GERP++_RS
      "Conservation": may be any conservation track

  MPC:
    source: *pejaver
    range: [0, 5]
    PP3: {Supporting: ">= 1.360", Moderate: ">= 1.828"}
    fields: [MPC_score, MPC]
    vep: --plugin MPC,FILE, or the dbNSFP plugin's column MPC_score

  MutPred2:
    source: *pejaver
    aliases: [MutPred2.0]
    range: [0, 1]
    PP3: {Supporting: ">= 0.737", Moderate: ">= 0.829", Strong: ">= 0.932"}
    BP4: {Supporting: "<= 0.391", Moderate: "<= 0.197", Strong: "<= 0.010"}
    fields: [MutPred2_score, MutPred2, MutPred2.0_score]
    vep: the dbNSFP plugin's column MutPred2_score (dbNSFP 5.2 or newer)
    lookalikes:
      "MutPred_score": MutPred 1.2
      "MutPred_Probability": the version is not stated

  phyloP:
    source: *pejaver
    aliases: [phyloP100, phyloP100way, phyloP100way_vertebrate]
    scope: position
    range: [-20, 11]
    PP3: {Supporting: ">= 7.367", Moderate: ">= 9.741"}
    BP4: {Supporting: "<= 1.879", Moderate: "<= 0.021"}
    fields: [phyloP100way_vertebrate, phyloP100way_max, phyloP100way, phyloP100]
    vep: the dbNSFP plugin's column phyloP100way_vertebrate
    lookalikes:
      "phyloP": the alignment is not stated (gnomAD's is 241 mammals)
      "phyloP[2-9]*": another alignment than the 100 vertebrates
      "phyloP1[1-9]*": another alignment than the 100 vertebrates
      "LJB2_PhyloP": another alignment than the 100 vertebrates

  PolyPhen2:
    source: *pejaver
    aliases: [PolyPhen, PolyPhen2_HVAR]
    range: [0, 1]
    PP3: {Supporting: ">= 0.978", Moderate: ">= 0.999"}
    BP4: {Supporting: "<= 0.113", Moderate: "<= 0.009"}
    fields:
      - Polyphen2_HVAR_score
      - {name: PolyPhen_humvar_score, missing: ["0"]}  # `unknown` is 0 here too.
      - name: PolyPhen
        entries_only: true
        # Without its label, 0 may be `unknown` too.
        missing: ["unknown(0)", "0", unknown, benign, possibly_damaging, probably_damaging]
        unless_header:
          "--humdiv": &humdiv VEP ran with --humdiv; the calibration is for HumVar
          "--polyphen_analysis humdiv": *humdiv
      - LJB2_PolyPhen2_HVAR
      - pph2_prob
    vep: --polyphen b without --humdiv, or the dbNSFP plugin's column Polyphen2_HVAR_score
    lookalikes:
      "*PolyPhen*H*DIV*": HumDiv; the calibration is for HumVar
      "PolyPhen": the model is not stated, and it may be a label
      "polyphen_max": the largest over transcripts
      "Polyphen2HumVar_Probability": the confidence of a label

  PrimateAI:
    source: *pejaver
    range: [0, 1]
    PP3: {Supporting: ">= 0.790", Moderate: ">= 0.867"}
    BP4: {Supporting: "<= 0.483", Moderate: "<= 0.362"}
    fields: [PrimateAI_score, PrimateAI]
    vep: --plugin PrimateAI,FILE, or the dbNSFP plugin's column PrimateAI_score
    lookalikes:
      "PrimateAI*3D*": a later model

  REVEL:
    source: *pejaver
    range: [0, 1]
    PP3: {Supporting: ">= 0.644", Moderate: ">= 0.773", Strong: ">= 0.932"}
    BP4: {Supporting: "<= 0.290", Moderate: "<= 0.183", Strong: "<= 0.016", VeryStrong: "<= 0.003"}
    fields:
      - REVEL_score
      - REVEL
      - {name: revel_max, principal_only: true}  # gnomAD's, of the MANE or canonical transcript.
      - {name: revel, missing: ["0"]}
    vep: --plugin REVEL,file=FILE, or --plugin dbNSFP,FILE,aaref,aaalt,Ensembl_transcriptid,REVEL_score

  SIFT:
    source: *pejaver
    range: [0, 1]
    PP3: {Supporting: "<= 0.001", Moderate: "<= 0"}
    BP4: {Supporting: ">= 0.080", Moderate: ">= 0.327"}
    fields:
      - name: SIFT_score
        unless_header:
          PolyPhen_humvar_score: the PolyPhen_SIFT plugin's has two decimals
          phyloP46way: dbNSFP 2's has two decimals
      - {name: SIFT_score, max_strength: {PP3: Supporting}}
      - name: SIFT
        entries_only: true
        # VEP's has two decimals, and scores under 0.005 pooled fall short of Moderate.
        max_strength: {PP3: Supporting}
        missing: [deleterious, tolerated, deleterious_low_confidence, tolerated_low_confidence]
      - {name: LJB2_SIFT, max_strength: {PP3: Supporting}}
    vep: --sift b, or the dbNSFP plugin's column SIFT_score
    lookalikes:
      "SIFT4G*": another tool
      "SIFT": the source is not stated, and it may be a label
      "sift_max": the largest, and so the least damaging, over transcripts

  SpliceAI:
    source: Walker et al. 2023, AJHG 110:1046, Figure 4 (PMID 37352859)
    scope: allele
    range: [0, 1]
    PP3: {Supporting: ">= 0.2"}
    BP4: {Supporting: "<= 0.1"}
    fields:
      - name: SpliceAI_pred
        largest_of:
          [SpliceAI_pred_DS_AG, SpliceAI_pred_DS_AL, SpliceAI_pred_DS_DG, SpliceAI_pred_DS_DL]
        symbol: SpliceAI_pred_SYMBOL
      - name: SpliceAI_DS  # From --custom or vcfanno.
        largest_of: [SpliceAI_DS_AG, SpliceAI_DS_AL, SpliceAI_DS_DG, SpliceAI_DS_DL]
        symbol: SpliceAI_SYMBOL
      - {name: DS, largest_of: [DS_AG, DS_AL, DS_DG, DS_DL], symbol: SYMBOL}  # Its first files.
      - name: SpliceAI
        packed: [ALLELE, SYMBOL, DS_AG, DS_AL, DS_DG, DS_DL, DP_AG, DP_AL, DP_DG, DP_DL]
        allele: ALLELE
        largest_of: [DS_AG, DS_AL, DS_DG, DS_DL]
        symbol: SYMBOL
      - spliceai_ds_max
      - {name: splice_ai_delta, missing: ["0"]}
    vep: --plugin SpliceAI,snv=FILE,indel=FILE
    lookalikes:
      "SpliceAI_pred_DP_*": a position, not a score
      "SpliceAI_pred_DS_*": all four delta scores are needed
      "SpliceAI_cutoff": a label, not a score

  VARITY_R:
    source: *bergquist
    aliases: [VARITY]
    range: [0, 1]
    PP3: {Supporting: ">= 0.675", Moderate: ">= 0.842", 3: ">= 0.915", Strong: ">= 0.965"}
    BP4: {Supporting: "<= 0.251", Moderate: "<= 0.116", 3: "<= 0.063", Strong: "<= 0.036"}
    fields: [VARITY_R_score, VARITY_R]
    vep: the dbNSFP plugin's column VARITY_R_score
    lookalikes:
      "VARITY_ER*": another model
      "VARITY_R_LOO*": another model

  VEST4:
    source: *pejaver
    aliases: [VEST]
    range: [0, 1]
    PP3: {Supporting: ">= 0.764", Moderate: ">= 0.861", Strong: ">= 0.965"}
    BP4: {Supporting: "<= 0.449", Moderate: "<= 0.302"}
    fields: [VEST4_score, VEST4]
    vep: the dbNSFP plugin's column VEST4_score
    lookalikes:
      "VEST3*": an earlier model
