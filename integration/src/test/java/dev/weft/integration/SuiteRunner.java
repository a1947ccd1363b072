package dev.weft.integration;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Properties;
import java.util.Set;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.ClassNameFilter;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** {@code SuiteRunner JAR CLASS_REGEX RESULTS} runs tests from a jar, and writes the outcome of each as a properties file. */
final class SuiteRunner {
    static final String PASSED = "SUCCESSFUL";

    private SuiteRunner() {}

    public static void main(String[] args) throws IOException {
        var outcomes = new Properties();
        var request = LauncherDiscoveryRequestBuilder.request()
                .selectors(DiscoverySelectors.selectClasspathRoots(Set.of(Path.of(args[0]))))
                .filters(
                        ClassNameFilter.includeClassNamePatterns(args[1]), EngineFilter.includeEngines("junit-jupiter"))
                .build();
        LauncherFactory.create().execute(request, new TestExecutionListener() {
            @Override
            public void executionFinished(TestIdentifier test, TestExecutionResult result) {
                String cause = result.getThrowable().map(thrown -> " " + thrown).orElse("");
                outcomes.setProperty(test.getUniqueId(), result.getStatus() + cause);
                if (test.isContainer()) {
                    System.out.println(Instant.now() + " finished " + test.getUniqueId());
                }
            }
        });
        try (var results = Files.newOutputStream(Path.of(args[2]))) {
            outcomes.store(results, null);
        }
        System.exit(0); // some suites leave threads running
    }
}
