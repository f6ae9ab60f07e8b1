package dev.artrun.runner;

import java.util.Locale;
import java.util.TimeZone;

/**
 * Sets the default locale and time zone. app_process takes the phone's and overwrites what -D gives it, and neither
 * launcher reads all of the JVM's properties, so the host repeats those under a prefix.
 */
final class Region {
  private Region() {}

  static void apply() {
    if (System.getProperty("artrun.region") == null) return;
    String language = given("language", "en");
    String country = given("country", given("region", "US"));
    String variant = given("variant", "");
    String script = given("script", "");
    Locale locale = new Locale(language, country, variant);
    Locale.setDefault(script.isEmpty() ? locale : new Locale.Builder().setLocale(locale).setScript(script).build());
    TimeZone.setDefault(TimeZone.getTimeZone(given("timezone", "GMT")));
    GivenProperties.overwrite("user.language", language);
    GivenProperties.overwrite("user.region", country);
    GivenProperties.overwrite("user.variant", variant);
  }

  private static String given(String name, String otherwise) {
    return System.getProperty("artrun.region." + name, otherwise);
  }
}
