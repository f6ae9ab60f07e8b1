// What a phone has and the virtual device does not. docs/virtual-device.md lists the same.
import { innermostMissing, levelOf, signatureOf } from '../../../crash/diagnose/missing-api.js';
import type { Evidence, Rule } from './rule.js';

const NO_XPATH = 'No XPathFactory implementation found for the object model: http://java.sun.com/jaxp/xpath/dom';

export const virtualDeviceLack: Rule = (evidence) => {
  const lack = evidence.device.isVirtual ? lackIn(evidence) : undefined;
  if (lack === undefined) return undefined;
  return {
    kind: 'virtual-device',
    title: `the virtual device lacks ${lack}`,
    advice: 'This says nothing about Android. Run these on an emulator or a phone.',
  };
};

function lackIn({ chain, root, device }: Evidence): string | undefined {
  if (root.message.includes(NO_XPATH)) return 'an XPathFactory';
  if (chain.some(({ message }) => message === 'org.apache.xalan.processor.TransformerFactoryImpl'))
    return 'a TransformerFactory';
  const missing = innermostMissing(chain);
  const level = missing && levelOf(missing);
  if (!missing || typeof level !== 'number' || level > device.apiLevel) return undefined;
  return `${signatureOf(missing)}, which API ${level} has`;
}
