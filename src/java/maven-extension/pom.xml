<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent><groupId>dev.artrun</groupId><artifactId>artrun</artifactId><version>0</version></parent>
  <artifactId>maven-extension</artifactId>
  <dependencies>
    <dependency><groupId>org.apache.maven</groupId><artifactId>maven-core</artifactId><version>3.8.7</version><scope>provided</scope></dependency>
  </dependencies>
  <build><resources><resource><directory>resources</directory></resource></resources></build>
</project>
