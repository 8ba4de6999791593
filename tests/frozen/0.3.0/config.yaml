# Frozen with release 0.3.0. Never edit it.
name: Example lab
version: "4"
extends: [clingen-vcep]
registry_date: 2026-12-01
scores: [lab-scores.csv]
mane: MANE.summary.txt
tools:
  LabScore:
    field: lab_score
    range: [0, 1]
    PP3: {Supporting: ">= 0.7"}
    BP4: {Supporting: "<= 0.2"}
genes:
  CFTR:
    max_strength: {PP3: Moderate}
  PCSK9:
    consensus: {tools: [LabScore], min_votes: 1}
verified: checklist.tsv
