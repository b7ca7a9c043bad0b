from virants._programs import virants

raise SystemExit(virants())
