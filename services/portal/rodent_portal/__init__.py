"""The web app's TypeScript sources. They ship as a package, for `rodent-server` to build."""
