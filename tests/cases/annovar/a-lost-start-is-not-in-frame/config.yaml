consensus: {tools: [SpliceAI]}
