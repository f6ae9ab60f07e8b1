package workload;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Writes a ledger, reads it back and adds it up. It draws the class library in: patterns, big numbers and trees. */
final class Ledger {
  private static final String[] ACCOUNTS = {"rent", "food", "travel", "books", "café", "tools"};

  private Ledger() {}

  static void summarize(StringBuilder out, int entries) {
    Pattern entry = Pattern.compile("(\\d{1,2})/(?:\\d+) +([^ ]+) +(-?\\d+\\.\\d\\d)(?: #.*)?");
    Map<String, BigDecimal> totals = new TreeMap<>();
    int refused = 0;
    for (String line : write(entries)) {
      Matcher fields = entry.matcher(line);
      if (fields.matches()) {
        BigDecimal interest = new BigDecimal("1.0125").pow(13 - Integer.parseInt(fields.group(1)));
        totals.merge(fields.group(2), new BigDecimal(fields.group(3)).multiply(interest), BigDecimal::add);
      } else {
        refused++;
      }
    }
    totals.forEach((account, total) ->
        out.append(account).append(' ').append(total.setScale(12, RoundingMode.HALF_EVEN).toPlainString()).append('\n'));
    out.append(refused).append(" lines refused\n");
  }

  private static List<String> write(int entries) {
    List<String> lines = new ArrayList<>();
    long state = 1;
    for (int i = 0; i < entries; i++) {
      state = state * 6364136223846793005L + 1442695040888963407L;
      int bits = (int) (state >>> 33);
      // Cents below ten get one digit, which the pattern refuses.
      String amount = (bits % 900 - 200) + "." + (bits >> 10) % 100;
      String account = ACCOUNTS[(bits >> 20) % ACCOUNTS.length];
      lines.add((i % 12 + 1) + "/" + (i % 28 + 1) + "  " + account + " " + amount + (i % 5 == 0 ? " # checked" : ""));
    }
    return lines;
  }
}
