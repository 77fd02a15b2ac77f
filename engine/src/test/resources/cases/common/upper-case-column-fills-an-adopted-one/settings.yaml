defaults: {names: lower, adopt: true}
