// What a phone has and the virtual device does not. docs/virtual-device.md lists the same.
import { innermostMissing, levelOf, signatureOf } from '../../crash/diagnose/missing-api.js';
import type { Evidence, Rule } from './rule.js';

const TLS =
  /^(?:(?:Default|SSL|TLS(?:v1(?:\.[123])?)?) SSLContext|(?:PKIX|X509) (?:Trust|Key)ManagerFactory) not available/i;
/** Only algorithms that every Android 11 has. */
const CRYPTO = new RegExp(
  '^(?:Algorithm )?(?:Hmac(?:MD5|SHA(?:1|224|256|384|512))|AES|DES|DESede|RSA|DSA|DH|EC|ECDH|X\\.?509|PKIX|PKCS12|BKS' +
    '|(?:MD5|SHA(?:1|224|256|384|512))with(?:RSA|ECDSA)|PBKDF2WithHmacSHA(?:1|224|256|384|512))(?: \\w+)? not available' +
    '|^The BC provider no longer provides an implementation for ' +
    '|^(?:No provider found for|Cannot find any provider supporting) (?:AES|DES|DESede|RSA)(?:/(?:ECB|CBC|CTR|GCM)/(?:No|PKCS[157])Padding)?$',
  'i',
);
const NO_HTTP = 'The virtual device has no HTTP client';
const NO_XPATH = 'No XPathFactory implementation found for the object model: http://java.sun.com/jaxp/xpath/dom';
const NARROW_SPACE = '\u202f';

export const virtualDeviceLack: Rule = (evidence) => {
  const lack = evidence.device.isVirtual ? lackIn(evidence) : undefined;
  if (lack === undefined) return undefined;
  return {
    kind: 'virtual-device',
    title: `the virtual device lacks ${lack}`,
    advice: 'This says nothing about Android. Run these on an emulator or a phone.',
  };
};

function lackIn(evidence: Evidence): string | undefined {
  const { chain, root, values, device } = evidence;
  if (root.type === 'java.security.NoSuchAlgorithmException') {
    if (TLS.test(root.message)) return 'TLS';
    if (CRYPTO.test(root.message)) return "Android's crypto providers";
  }
  if (root.message === NO_HTTP || values?.actual === NO_HTTP) return 'an HTTP client';
  if (root.message.includes(NO_XPATH)) return 'an XPathFactory';
  if (chain.some(({ message }) => message === 'org.apache.xalan.processor.TransformerFactoryImpl'))
    return 'a TransformerFactory';
  if (hasNarrowSpace(evidence)) return "Android 11's ICU data: its own has U+202F before AM and PM";
  const missing = innermostMissing(chain);
  const level = missing && levelOf(missing);
  if (!missing || typeof level !== 'number' || level > device.apiLevel) return undefined;
  return missing.className.startsWith('android.')
    ? "Android's framework"
    : `${signatureOf(missing)}, which API ${level} has`;
}

function hasNarrowSpace({ values, root }: Evidence): boolean {
  if (values?.actual.includes(NARROW_SPACE)) {
    return values.actual.replace(/(?<=\d)\u202f(?=[AP]M)/gi, ' ') === values.expected;
  }
  const [, text = '', index] = /^Text '(.*)' could not be parsed at index (\d+)$/.exec(root.message) ?? [];
  return root.type === 'java.time.format.DateTimeParseException' && /^ [AP]M/.test(text.slice(Number(index)));
}
