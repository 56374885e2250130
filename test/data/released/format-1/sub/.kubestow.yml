rules: {tiny-size: hint}
