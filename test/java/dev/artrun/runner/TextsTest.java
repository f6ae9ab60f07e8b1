package dev.artrun.runner;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertSame;

import org.junit.Test;

public class TextsTest {
  private static final String PAIR = "\ud83d\ude00";

  @Test
  public void aLoneSurrogateIsSpeltOutAndAPairIsNot() {
    assertEquals("a\\ud800b\\udc00" + PAIR + "\\ud83d", Texts.spelt("a\ud800b\udc00" + PAIR + "\ud83d", false));
    assertSame(PAIR, Texts.spelt(PAIR, false));
  }

  @Test
  public void nulIsSpeltOutOnlyForAList() {
    assertEquals("a\0b", Texts.spelt("a\0b", false));
    assertEquals("a\\u0000b", Texts.spelt("a\0b", true));
  }

  @Test
  public void aCutNeverSplitsAPair() {
    assertEquals("a[... 6 characters cut ...]b", Traces.cap("a" + PAIR + PAIR + PAIR + "b", 4));
  }
}
