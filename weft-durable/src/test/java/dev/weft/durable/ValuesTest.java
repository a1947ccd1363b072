package dev.weft.durable;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.Cancelled;
import dev.weft.Generator;
import dev.weft.Suspends;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.ConnectException;
import java.net.URI;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.SQLIntegrityConstraintViolationException;
import java.time.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

@SuppressWarnings({
    "JavaUtilDate",
    "JdkObsolete",
    "UnusedVariable",
    "UnnecessaryStringBuilder",
    "UnusedLabel",
    "LabelledBreakTarget"
})
class ValuesTest {
    enum Colour {
        RED,
        GREEN {}
    }

    record Item(String name, int count, List<Object> notes) {}

    record Copying(List<Object> notes) {
        Copying {
            notes = new ArrayList<>(notes);
        }
    }

    static class Base {
        long id;
    }

    static final class Link extends Base {
        Link next;
        Set<Link> friends = new HashSet<>();
        transient Thread cache;

        @Override
        public boolean equals(Object other) {
            return other instanceof Link link && link.id == id;
        }

        @Override
        public int hashCode() {
            return Long.hashCode(id);
        }
    }

    static final class Declined extends Exception {
        private static final long serialVersionUID = 1;
        int code;

        Declined(String message) {
            super(message);
        }
    }

    record Outage(ConnectException cause) {}

    static final class Knot extends Exception {
        private static final long serialVersionUID = 1;
        Knot self = this;
    }

    static final Snapshots SNAPSHOTS = Snapshots.builder()
            .allow(Colour.class, Item.class, Copying.class, Link.class, Declined.class, Outage.class, Knot.class)
            .codec(Pattern.class, Pattern::pattern, Pattern::compile)
            .build();

    @Durable("hold")
    @Suspends
    static void hold(Generator.Out<Object> out, Object value) {
        out.yield("held");
        again:
        out.yield(value);
    }

    static byte[] save(Snapshots snapshots, Object value) {
        Generator<Object> generator = Generator.of(out -> hold(out, value));
        generator.next();
        return snapshots.save(generator);
    }

    @SuppressWarnings("unchecked")
    static <T> T copy(T value) {
        return (T) SNAPSHOTS.<Generator<Object>>load(save(SNAPSHOTS, value)).next();
    }

    /** The fixture of version 1 holds this very list, so it must not change. */
    static List<Object> samples() {
        var reversed = new TreeMap<String, Integer>(Comparator.reverseOrder());
        reversed.putAll(Map.of("a", 1, "b", 2));
        return List.of(
                true,
                (byte) -128,
                (short) 300,
                '\uffff',
                Integer.MIN_VALUE,
                Long.MIN_VALUE,
                7L,
                -0f,
                Double.NaN,
                1.5,
                "",
                "naïve 日本語 😀\0\r\n",
                "half \ud83d",
                "long ".repeat(2_000),
                new byte[] {1, -1},
                new int[][] {{1}, {}, null},
                new char[] {'a'},
                new boolean[] {true},
                new float[] {1},
                new String[] {"a", null},
                new Colour[] {Colour.GREEN},
                new Object[] {1, 2L},
                new BigDecimal("12.50"),
                BigInteger.TEN.pow(40).negate(),
                new UUID(1, 2),
                URI.create("urn:a:b"),
                Locale.CANADA_FRENCH,
                Currency.getInstance("EUR"),
                new File("a b"),
                Path.of("a b"),
                new Date(5),
                Instant.MAX,
                Duration.ofMillis(-500),
                Period.of(1, -2, 3),
                LocalDate.MIN,
                LocalTime.NOON,
                LocalDateTime.MAX,
                OffsetTime.MAX,
                OffsetDateTime.MIN,
                MonthDay.of(2, 29),
                Year.of(12_345),
                YearMonth.of(12_345, 1),
                ZonedDateTime.parse("2025-10-26T02:30+01:00[Europe/Paris]"),
                ZoneOffset.UTC,
                ZoneId.of("Asia/Tokyo"),
                DayOfWeek.MONDAY,
                TimeUnit.DAYS,
                Colour.GREEN,
                BitSet.valueOf(new long[] {5}),
                Optional.empty(),
                Optional.of("a"),
                OptionalInt.of(1),
                OptionalLong.empty(),
                OptionalDouble.of(2),
                new ArrayList<>(Arrays.asList(1, null)),
                new LinkedList<>(List.of(1)),
                Arrays.asList(1, null),
                new CopyOnWriteArrayList<>(List.of(1)),
                new HashSet<>(Set.of(1, 2)),
                new LinkedHashSet<>(List.of(2, 1)),
                new TreeSet<>(Set.of(2, 1)),
                new HashMap<>(Map.of(1, 2)),
                new LinkedHashMap<>(Map.of(1, 2)),
                reversed,
                new ConcurrentHashMap<>(Map.of(1, 2)),
                EnumSet.noneOf(Colour.class),
                EnumSet.of(Colour.GREEN),
                new EnumMap<>(Colour.class),
                new EnumMap<>(Map.of(Colour.RED, 1)),
                List.of(),
                List.of(1, 2, 3),
                Stream.of(1, null).toList(),
                Set.of(1, 2, 3),
                Map.of(1, 2, 3, 4),
                Collections.singletonList(null),
                Collections.emptyMap(),
                Map.entry(1, 2),
                new Item("tea", 2, List.of("green")));
    }

    static Stream<Arguments> equalValues() {
        return samples().stream().map(value -> Arguments.of(value.getClass().getTypeName(), value));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("equalValues")
    void comesBackEqual(String name, Object value) {
        Object copy = copy(value);
        assertThat(copy).isEqualTo(value);
        if (Modifier.isPublic(value.getClass().getModifiers())) {
            assertThat(copy).hasSameClassAs(value);
        }
    }

    @Test
    void typesWithoutEqualsComeBackTheSame() {
        for (Object value : List.of(
                new StringBuilder("ab\ud83d"),
                new AtomicInteger(1),
                new AtomicLong(2),
                new AtomicBoolean(true),
                new AtomicReference<>("a"),
                new ArrayDeque<>(List.of(1, 2)),
                new PriorityQueue<>(List.of(3, 1, 2)),
                new ConcurrentLinkedQueue<>(List.of(1)),
                Pattern.compile("a+"))) {
            assertThat(copy(value)).hasSameClassAs(value).hasToString(value.toString());
        }
    }

    @Test
    void collectionsKeepTheirBehaviour() {
        var recent = new LinkedHashMap<String, Integer>(4, 1, true);
        recent.put("a", 1);
        recent.put("b", 2);
        var copy = copy(recent);
        assertThat(copy.get("a")).isEqualTo(1);
        assertThat(copy.keySet()).containsExactly("b", "a");
        var names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        names.add("a");
        assertThat(copy(names).add("A")).isFalse();
        assertThatThrownBy(() -> copy(List.of(1)).add(2)).isInstanceOf(UnsupportedOperationException.class);
    }

    @Test
    void anUnmodifiableViewOfASortedCollectionKeepsItsComparator() {
        var headers = new TreeMap<String, Integer>(String.CASE_INSENSITIVE_ORDER);
        headers.put("Age", 1);
        assertThat(copy(Collections.unmodifiableMap(headers)).get("AGE")).isOne();
        assertThat(copy(Collections.unmodifiableSet(headers.keySet())).contains("AGE"))
                .isTrue();
    }

    /** Were every field hashed, these keys would take 2 to the power of 60 steps. */
    @Test
    void aGraphWithManyPathsLoadsIfItsKeysAreCheapToHash() {
        List<Link> links = new ArrayList<>();
        for (int i = 0; i < 60; i++) {
            Link link = new Link();
            link.id = i;
            link.friends.addAll(links);
            links.add(link);
        }
        assertThat(copy(links).get(59).friends).hasSize(59);
    }

    @Test
    void whatCouldNotBeLoadedFailsTheSave() {

        List<Object> key = new ArrayList<>();
        Set<Object> set = new HashSet<>(List.of(key));
        List<Object> level = key;
        for (int i = 0; i < 60; i++) {
            List<Object> next = new ArrayList<>();
            Collections.addAll(level, next, next);
            level = next;
        }
        assertThatThrownBy(() -> save(SNAPSHOTS, set)).hasMessageContaining("keys of its sets and maps");
    }

    @Test
    void keysThatWouldCollideTooOftenOnLoadFailTheSave() {
        Set<Link> links = new HashSet<>();
        Set<Long> ordered = new HashSet<>();
        for (long i = 0; i < 15_000; i++) {
            Link link = new Link();
            link.id = i;
            links.add(link);
            ordered.add((i << 32) | i);
        }
        assertThat(copy(links)).hasSameSizeAs(links);
        assertThat(copy(ordered)).hasSameSizeAs(ordered);
        links.forEach(link -> link.id |= link.id << 32);
        assertThatThrownBy(() -> save(SNAPSHOTS, links)).hasMessageContaining("share a hash code");
    }

    @Test
    void aSqlExceptionKeepsItsStateAndCode() {
        SQLException copy = ValuesTest.<SQLException>copy(
                new SQLIntegrityConstraintViolationException("taken", "23505", 19, new IOException()));
        assertThat((Throwable) copy).hasMessageEndingWith("taken").hasCauseInstanceOf(IOException.class);
        assertThat(copy.getSQLState()).isEqualTo("23505");
        assertThat(copy.getErrorCode()).isEqualTo(19);
    }

    @Test
    void aCancellationKeepsWhatWasSuppressedOnIt() {
        Throwable cancelled = new Cancelled();
        cancelled.addSuppressed(new IOException("close failed"));
        assertThat(copy(cancelled)).hasSameClassAs(cancelled).hasSuppressedException(new IOException("close failed"));
    }

    @Test
    void aMutableEntryStaysMutable() {
        var entry = copy(new AbstractMap.SimpleEntry<>("a", 1));
        assertThat(entry.setValue(2)).isOne();
    }

    @Test
    void aServiceIsNeverLookedInto() {
        Map<String, String> remote = new AbstractMap<>() {
            @Override
            public Set<Entry<String, String>> entrySet() {
                throw new AssertionError("The service was read");
            }
        };
        Snapshots snapshots = Snapshots.builder().service("remote", remote).build();
        assertThat(snapshots.describe(save(snapshots, List.of(remote, Map.entry(1, 2)))))
                .contains("service(\"remote\")");
    }

    @Test
    void aValueWithNoIdentityCannotBeAService() {
        assertThatThrownBy(() -> Snapshots.builder().service("key", "secret"))
                .isInstanceOf(IllegalArgumentException.class);
    }

    @Test
    void sharedReferencesStayShared() {
        List<Object> shared = new ArrayList<>();
        List<Object> copy = copy(List.of(shared, new Item("a", 1, shared), new ArrayList<>()));
        assertThat(((Item) copy.get(1)).notes()).isSameAs(copy.get(0)).isNotSameAs(copy.get(2));
    }

    @Test
    void cyclesCloseThroughRecordsAndHashSets() {
        Item item = new Item("a", 1, new ArrayList<>());
        item.notes().add(List.of(item));
        Item itemCopy = copy(item);
        assertThat(((List<?>) itemCopy.notes().get(0)).get(0) == itemCopy).isTrue();

        Link one = new Link();
        Link two = new Link();
        one.id = 1;
        two.id = 2;
        one.cache = Thread.currentThread();
        one.friends.addAll(List.of(one, two));
        two.friends.add(one);
        Link copy = copy(one);
        assertThat(copy.friends.containsAll(List.of(one, two))).isTrue();
        assertThat(copy.friends).anyMatch(friend -> friend == copy);
        assertThat(copy.cache).isNull();
    }

    @Test
    void aCycleThatCouldNotBeClosedFailsTheSave() {
        Copying copying = new Copying(List.of());
        copying.notes().add(copying);
        assertThatThrownBy(() -> save(SNAPSHOTS, copying)).hasMessageContaining("copies what it is given");
    }

    @Test
    void depthTakesNoStack() {
        Link head = null;
        for (int i = 0; i < 50_000; i++) {
            Link link = new Link();
            link.id = i;
            link.next = head;
            head = link;
        }
        assertThat(Stream.iterate(copy(head), Objects::nonNull, link -> link.next)
                        .count())
                .isEqualTo(50_000);
    }

    @Test
    void anEntryStillWritesToItsMap() {
        Map<String, Integer> map = new HashMap<>(Map.of("a", 1));
        List<Object> copy = copy(List.of(map.entrySet().iterator().next(), map));
        @SuppressWarnings("unchecked")
        var entry = (Map.Entry<String, Integer>) copy.get(0);
        entry.setValue(2);
        assertThat(copy.get(1)).isEqualTo(Map.of("a", 2));
    }

    @Test
    void exceptionsKeepTheirParts() {
        Declined declined = new Declined("no funds");
        declined.code = 51;
        declined.initCause(new UncheckedIOException("wrapped", new ConnectException("refused")));
        declined.addSuppressed(new IllegalStateException());
        Declined copy = copy(declined);
        assertThat(copy).hasMessage("no funds").hasSuppressedException(new IllegalStateException());
        assertThat(copy.code).isEqualTo(51);
        assertThat(copy.getStackTrace()[0].getLineNumber()).isEqualTo(declined.getStackTrace()[0].getLineNumber());
        assertThat(copy.getCause()).isInstanceOf(UncheckedIOException.class);
        assertThat(copy.getCause().getCause())
                .isExactlyInstanceOf(ConnectException.class)
                .hasMessage("refused");
        assertThat(copy(new Outage(new ConnectException("down"))).cause()).hasMessage("down");
        Knot knot = copy(new Knot());
        assertThat(knot.self).isSameAs(knot);
    }

    @Test
    void servicesAreStoredByNameAndSuppliedAgain() {
        Runnable first = () -> {};
        Runnable second = () -> {};
        byte[] bytes = save(Snapshots.builder().service("mail", first).build(), first);
        Generator<Object> loaded =
                Snapshots.builder().service("mail", second).build().load(bytes);
        assertThat(loaded.next()).isSameAs(second);
        assertThatThrownBy(() -> SNAPSHOTS.load(bytes)).hasMessageContaining("no service is named \"mail\"");
    }

    @Test
    void aValueThatCannotBeStoredIsNamedByItsPath() {
        Object value = Map.of("key", new Item("a", 1, List.of(1, new Thread())));
        Generator<Object> generator = Generator.of(out -> hold(out, value));
        generator.next();
        assertThatThrownBy(() -> SNAPSHOTS.save(generator))
                .isInstanceOf(SnapshotException.class)
                .hasMessageStartingWith(
                        "Cannot save: hold at \"held\", value[key].notes[1]: a java.lang.Thread cannot be stored");
        assertThat(generator.next()).isSameAs(value);
    }

    @Test
    void aClassMustBeAllowedOnBothSides() {
        Snapshots bare = Snapshots.builder().build();
        Item item = new Item("a", 1, List.of());
        assertThatThrownBy(() -> save(bare, item)).hasMessageContaining(Item.class.getName() + " is not allowed");
        assertThatThrownBy(() -> bare.load(save(SNAPSHOTS, item)))
                .hasMessageContaining(Item.class.getName() + " is not allowed");
    }
}
