import type { Rule } from './rule.js';

/** What D8 puts in the place of java.lang.Record. */
const RECORD_TAG = 'com.android.tools.r8.RecordTag';
/** Jackson's ways to say that it found no properties or no constructor in a class. */
const TAKEN_FOR_A_BEAN =
  /^(?:No serializer found for class |Cannot construct instance of `(?=\S+ \((?:no Creators|although at least one))|Unrecognized field "[^"]*" \(class )([\w.$]+)/;

export const desugaredRecord: Rule = ({ chain, values, code }) => {
  if (!code.find(RECORD_TAG)) return undefined;
  const isRecord = (name: string | undefined): boolean => code.find(name)?.superclass === RECORD_TAG;
  const shows =
    values?.actual.includes(RECORD_TAG) || chain.some(({ message }) => isRecord(TAKEN_FOR_A_BEAN.exec(message)?.[1]));
  if (!shows) return undefined;
  return {
    kind: 'desugared-record',
    title: 'D8 desugars records into plain classes',
    advice: 'It does in an app for this API level too, so reflection finds no record and no components.',
  };
};
