package dev.artrun.runner.platform;

/** Frees a class from the runner's limit of API 24. It runs only beside the JUnit Platform, which needs API 26. */
@interface NeedsApi26 {}
