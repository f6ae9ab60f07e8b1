package dev.artrun.runner;

import static dev.artrun.runner.Jobs.selection;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;

import dev.artrun.runner.Selection.Role;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.Test;

public class SelectionTest {
  private final TestName a = Jobs.test("ka", null, "a");
  private final TestName b = Jobs.test("kb", null, "b");
  private final TestName c = Jobs.test("kc", null, "c");
  private final TestName inB = Jobs.test("kb/1", b, "b > inner");

  private String chosen(boolean mayGrow, String... fields) {
    List<TestName> tests = Arrays.asList(a, b, c);
    boolean[] choices = selection(fields).choose(tests, new boolean[] {mayGrow, mayGrow, mayGrow});
    List<String> names = new ArrayList<>();
    for (int index = 0; index < choices.length; index++) if (choices[index]) names.add(tests.get(index).method);
    return String.join(" ", names);
  }

  @Test
  public void anOpenJobWantsAllButWhatIsLeftOutOrPast() {
    assertEquals("a b c", chosen(false, "open="));
    assertEquals("c", chosen(false, "open=", "leftOut=p.T#a", "skip=kb"));
    assertEquals("", chosen(false, "open=", "leftOut=p.T#"));
  }

  @Test
  public void aJobWithNoNamesWantsNothing() {
    assertEquals("", chosen(true));
  }

  @Test
  public void aKeyIsPastButItsNamesakeIsNot() {
    Selection selection = selection("open=", "skip=ka");
    assertEquals(Role.PAST, selection.roleOf(a));
    assertEquals(Role.WANTED, selection.roleOf(Jobs.test("ka2", null, "a")));
  }

  @Test
  public void aRetryIsWantedThoughItIsPast() {
    assertEquals("b", chosen(false, "open=", "skip=ka|kb|kc", "again=kb"));
  }

  @Test
  public void whatHoldsARetryRunsButIsNotWanted() {
    String[] job = {"open=", "skip=ka|kb|kb/1|kc", "again=kb/1"};
    assertEquals("b", chosen(true, job));
    assertEquals(Role.PAST, selection(job).roleOf(b));
    assertEquals(Role.WANTED, selection(job).roleOf(inB));
  }

  @Test
  public void aReplayRunsUpToTheLastWantedTestAndNeverWhatEndedAVm() {
    assertEquals("a b", chosen(false, "only=p.T#b", "replay=p.T#a|p.T#b|p.T#c"));
    assertEquals("a c", chosen(false, "only=p.T#c", "replay=p.T#a|p.T#b|p.T#c", "never=kb"));
    assertTrue(selection("never=kb").isBarred(inB));
  }

  @Test
  public void aNameThatNothingAnnouncedHasIsSearchedForInWhatMayGrow() {
    assertEquals("a b c", chosen(true, "only=p.T#late"));
    assertEquals("", chosen(false, "only=p.T#late"));
    assertEquals("b", chosen(true, "only=p.T#b"));
  }

  @Test
  public void aNameTakesInItsCasesItsOverloadAndAllBelowIt() {
    for (String name : new String[] {"p.T#b", "p.T#b(int)", "p.T#b[2][1]", "p.T#b > inner"}) {
      assertEquals(name, name, selection("only=" + name).pickerOf(inB));
    }
    assertFalse(selection("only=p.T#b(long)").isWanted(b));
    assertFalse(selection("only=p.Other#b").isWanted(b));
  }

  @Test
  public void anUnseenNameMayTurnUpInAnyClass() {
    assertEquals("p.Suite#b", selection("only=p.Suite#b", "unseen=p.Suite#b").pickerOf(b));
  }

  @Test
  public void aContainerIsSearchedForWhatAPatternMayMatchInIt() {
    TestName container = new TestName("k", null, b.parts(), TestName.CONTAINER, null);
    assertEquals(Role.SEARCHED, selection("open=", "filters=*inner").roleOf(container));
    assertEquals(Role.UNSELECTED, selection("open=", "filters=*inner", "excludes=T.b").roleOf(container));
  }

  @Test
  public void patternsNarrowAsOnTheHost() {
    assertEquals("b", chosen(false, "open=", "filters=T.b"));
    assertEquals("a c", chosen(false, "open=", "filters=p.*", "excludes=*.b"));
    assertEquals("a b c", chosen(false, "open=", "excludes=t*|T.|p.T.b*b"));
    assertTrue(selection("open=", "filters=T*inner").isWanted(inB));
  }
}
