consensus: {tools: [REVEL]}
