import type { Rule } from './rule.js';

export const httpClient: Rule = ({ root }) =>
  root.type === 'java.net.ProtocolException' && root.frames[0]?.startsWith('com.android.okhttp.')
    ? {
        kind: 'jdk-only',
        title: "Android's HttpURLConnection is OkHttp, which refuses malformed HTTP that the JDK's accepts",
      }
    : undefined;
