package dev.weft.durable;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.weft.Generator;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * With {@code -g} the compiler takes slots from javac's table, and without it forecasts them. Both builds must store the
 * same names and values at every yield, and each must resume from what the other stored.
 */
class ScopesTest {
    @TempDir
    Path folder;

    @Test
    void constructsOfJava17() throws Exception {
        compare(Build.resource("scopes/Java17.java"));
    }

    @Test
    void constructsOfJava21() throws Exception {
        assumeTrue(Runtime.version().feature() >= 21);
        compare(Build.resource("scopes/Java21.java"));
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void randomNestingsOfThem(long seed) throws Exception {
        compare(new RandomScopes(seed).source());
    }

    private void compare(String source) throws Exception {
        try (var full = Build.of(folder.resolve("full"), "Cases", source, "-g").load();
                var bare = Build.of(folder.resolve("bare"), "Cases", source, "-g:none")
                        .load()) {
            Subject withTable = new Subject(full.loadClass("Cases"));
            Subject without = new Subject(bare.loadClass("Cases"));
            assertThat(withTable.cases()).isNotEmpty();
            for (String name : withTable.cases().keySet()) {
                List<Object> expected = withTable.start(name).stream().toList();
                Generator<Object> one = withTable.start(name);
                Generator<Object> other = without.start(name);
                List<Object> yielded = new ArrayList<>();
                while (one.hasNext()) {
                    assertThat(other.next()).isEqualTo(one.copy().next());
                    yielded.add(one.next());
                    byte[] first = withTable.snapshots.save(one);
                    byte[] second = without.snapshots.save(other);
                    assertThat(without.snapshots.describe(second))
                            .as(name)
                            .isEqualTo(withTable.snapshots.describe(first).replaceAll(", line \\d+", ""));
                    one = withTable.snapshots.load(second);
                    other = without.snapshots.load(first);
                }
                assertThat(yielded).as(name).isNotEmpty().isEqualTo(expected);
            }
        }
    }

    private static final class Subject {
        final Class<?> type;
        final Snapshots snapshots;

        Subject(Class<?> type) {
            this.type = type;
            this.snapshots = Snapshots.builder().allow(type.getNestMembers()).build();
        }

        @SuppressWarnings("unchecked")
        Map<String, Generator.Body<Object>> cases() throws Exception {
            Method all = type.getMethod("all");
            return new TreeMap<>((Map<String, Generator.Body<Object>>) all.invoke(null));
        }

        Generator<Object> start(String name) throws Exception {
            return Generator.of(cases().get(name));
        }
    }
}
