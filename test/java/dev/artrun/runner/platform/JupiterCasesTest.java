package dev.artrun.runner.platform;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertNull;
import static org.junit.Assert.assertTrue;

import dev.artrun.runner.Jobs;
import dev.artrun.runner.Selection;
import java.util.Collections;
import java.util.List;
import org.junit.Test;

public class JupiterCasesTest {
  private static final String METHOD = "[engine:junit-jupiter]/[class:p.T]/[test-template:m()]";

  private JupiterCases cases;

  private static String row(int index) {
    return METHOD + "/[test-template-invocation:#" + index + "]";
  }

  private List<String> ids(String... fields) {
    cases = new JupiterCases(Jobs.selection(fields));
    return cases.narrow(Collections.singletonList(Jobs.test(METHOD, null, "m")));
  }

  @Test
  public void aMethodThatHasNotBegunIsSelectedWhole() {
    assertNull(ids("open="));
  }

  @Test
  public void afterACrashComeTheRetriesAndAWindowOfTheNextCases() {
    List<String> ids = ids("open=", "skip=" + row(1) + "|" + row(2) + "|" + row(3), "again=" + row(2), "never=" + row(3));
    assertEquals(row(2), ids.get(0));
    assertEquals(row(4), ids.get(1));
    assertEquals(501, ids.size());
    assertTrue(cases.endsWindow(row(503)));
    assertFalse(cases.endsWindow(row(502)));
  }

  @Test
  public void ofAMethodThatIsOverOnlyTheRetriesRun() {
    assertEquals(Collections.singletonList(row(2)), ids("open=", "skip=" + METHOD + "|" + row(1) + "|" + row(2), "again=" + row(2)));
  }

  @Test
  public void aContainerThatWasCutShortIsEnteredAndOneThatIsOverIsNot() {
    String over = METHOD + "/[dynamic-container:#1]";
    String cut = METHOD + "/[dynamic-container:#2]";
    List<String> ids = ids("open=", "skip=" + over + "|" + over + "/[dynamic-test:#1]", "never=" + cut + "/[dynamic-test:#1]");
    assertTrue(ids.contains(cut + "/[dynamic-test:#2]"));
    assertTrue(ids.contains(METHOD + "/[dynamic-test:#3]"));
    for (String id : ids) assertFalse(id, id.startsWith(over) || id.equals(cut) || id.equals(cut + "/[dynamic-test:#1]"));
  }

  @Test
  public void aCrashInAParameterisedClassBarsItsMethodInEveryRun() {
    String template = "[engine:junit-jupiter]/[class-template:p.T]";
    Selection selection = Jobs.selection("never=" + template + "/[class-template-invocation:#2]/[method:m()]");
    JupiterCases.barTemplatesOfFatalCases(selection);
    assertTrue(selection.isBarred(Jobs.test(template + "/[method:m()]", null, "m")));
  }
}
