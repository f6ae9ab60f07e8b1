<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent><groupId>dev.artrun</groupId><artifactId>artrun</artifactId><version>0</version></parent>
  <artifactId>bench</artifactId>
  <dependencies>
    <dependency><groupId>org.openjdk.jmh</groupId><artifactId>jmh-core</artifactId><version>1.37</version></dependency>
  </dependencies>
</project>
