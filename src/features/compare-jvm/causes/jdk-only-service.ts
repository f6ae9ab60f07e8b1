// What the JDK looks up by name, and Android does not have.
import type { Rule } from './rule.js';

const SERVICES: [type: string, message: RegExp, what: string][] = [
  ['java.security.NoSuchProviderException', /^no such provider: (SUN|Sun[A-Z]\w+)$/i, 'security provider'],
  [
    'java.security.NoSuchAlgorithmException',
    /^((?:JKS|JCEKS|MD2|SunX509|NewSunX509|NativePRNG\w*|DRBG) \w+) not available$/i,
    'algorithm',
  ],
  ['java.nio.file.ProviderNotFoundException', /^Provider "(jar|jrt)" not (?:found|installed)$/, 'file system'],
  ['java.nio.file.FileSystemNotFoundException', /^Provider "(jar|jrt)" not installed$/, 'file system'],
  ['java.nio.charset.UnsupportedCharsetException', /^([\w.:+-]+)$/, 'charset'],
  ['java.io.UnsupportedEncodingException', /^([\w.:+-]+)$/, 'charset'],
];

export const jdkOnlyService: Rule = ({ root, failure }) => {
  // Asked to open a file as a file system, the JDK has only zip's to offer.
  if (root.type === 'java.nio.file.ProviderNotFoundException' && root.message === 'Provider not found') {
    return { kind: 'jdk-only', title: 'the JDK has the file system jar, and this device does not' };
  }
  for (const [type, message, what] of SERVICES) {
    const name = root.type === type ? message.exec(root.message)?.[1] : undefined;
    // A test that asks for a charset that nobody has, and expects another exception, is not about that charset.
    if (name === undefined || (what === 'charset' && failure.isAssertion)) continue;
    return { kind: 'jdk-only', title: `the JDK has the ${what} ${name}, and this device does not` };
  }
  return undefined;
};
