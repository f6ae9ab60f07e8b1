export type ArtMode = 'interpreter' | 'jit' | 'aot';

/** What a result is from: ART in one of its modes, or the host's JVM. */
export type Runtime = ArtMode | 'jvm';
