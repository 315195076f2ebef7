packages:
  - packages/*
  - bench
ignoredBuiltDependencies:
  - esbuild
  - "@napi-rs/nice"
