package dev.weft.durable;

import static dev.weft.durable.ValuesTest.save;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.Generator;
import dev.weft.Suspends;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A value comes back with its meaning, attached to whatever it was attached to, or its save is refused. */
@SuppressWarnings({"unchecked", "ModifyCollectionInEnhancedForLoop", "UnusedLabel", "LabelledBreakTarget"})
class MeaningTest {
    record Taxed(int cents) {
        Taxed {
            cents += cents / 5;
        }
    }

    record Tidy(String name, List<String> tags) {
        Tidy {
            name = name.strip();
            tags = List.copyOf(tags);
        }
    }

    /** As Lombok's {@code @Value} makes them. */
    static final class Address {
        private final String street;
        private final List<Zone> zones;

        Address(String street, List<Zone> zones) {
            this.street = street;
            this.zones = zones;
        }
    }

    record Zone(int number) {}

    private static final Map<String, Integer> STOCK = new ConcurrentHashMap<>();
    private static final List<String> SIZES = List.of("S", "M");
    private static final Snapshots SNAPSHOTS =
            Snapshots.builder().allow(Taxed.class, Tidy.class, Address.class).build();

    static Stream<Arguments> viewsOfMaps() {
        return Stream.<Function<Map<String, Integer>, Object>>of(
                        Map::keySet,
                        Map::values,
                        Map::entrySet,
                        Collections::unmodifiableMap,
                        Collections::synchronizedMap,
                        map -> Collections.unmodifiableMap(map).entrySet(),
                        map -> Collections.unmodifiableCollection(Collections.synchronizedSet(map.keySet())))
                .flatMap(view -> Stream.of(
                                new HashMap<>(), new LinkedHashMap<>(), new TreeMap<>(), new ConcurrentHashMap<>())
                        .map(map -> Arguments.of(map, view)));
    }

    @ParameterizedTest
    @MethodSource("viewsOfMaps")
    void aViewStillShowsItsMap(Map<String, Integer> map, Function<Map<String, Integer>, Object> view) {
        List<Object> copy = copy(List.of(view.apply(map), map));
        ((Map<String, Integer>) copy.get(1)).put("a", 1);
        map.put("a", 1);
        assertThat(copy.get(0)).hasToString(view.apply(map).toString());
    }

    @Test
    void aListOverAnArrayStillWritesToIt() {
        String[] array = {"a"};
        List<Object> copy = copy(List.of(Arrays.asList(array), array));
        ((List<String>) copy.get(0)).set(0, "b");
        assertThat((String[]) copy.get(1)).containsExactly("b");
    }

    @Test
    void aWrapperThatAloneHoldsItsBackingGoesOnWorking() {
        List<Integer> locked = copy(Collections.synchronizedList(new ArrayList<>(List.of(1))));
        locked.add(2);
        assertThat(locked).containsExactly(1, 2);
        assertThat(copy(Collections.unmodifiableList(new ArrayList<>(List.of(1)))))
                .containsExactly(1)
                .isUnmodifiable();
        assertThat(copy(new ArrayList<>(List.of(1, 2, 3)).subList(1, 2))).containsExactly(2);
    }

    @Test
    void aRangeThatAloneHoldsItsSetKeepsItsBounds() {
        NavigableSet<Integer> range =
                copy(new TreeSet<>(List.of(1, 5, 9)).subSet(3, false, 7, true).descendingSet());
        Collections.addAll(range, 4, 7);
        assertThat(range).containsExactly(7, 5, 4);
        assertThatThrownBy(() -> range.add(3)).isInstanceOf(IllegalArgumentException.class);
        assertThatThrownBy(() -> range.add(8)).isInstanceOf(IllegalArgumentException.class);
    }

    @Test
    void aPartOfSomethingThatIsAlsoHeldIsRefusedWithItsPath() {
        List<Integer> list = new ArrayList<>(List.of(1, 2));
        TreeSet<Integer> set = new TreeSet<>(list);
        for (Object both : List.of(
                List.of(list, list.subList(0, 1)), List.of(set, set.headSet(2)), List.of(set, set.descendingSet()))) {
            assertThatThrownBy(() -> save(SNAPSHOTS, both)).hasMessageContaining("value[1]: this is a view");
        }
    }

    @Durable
    @Suspends
    static void raise(Generator.Out<Object> out, Map<Integer, Integer> prices) {
        for (int price : prices.values()) {
            out.yield(price);
            prices.replaceAll((key, old) -> old + 1);
        }
    }

    /** The keys are in one order in this large table, and in another in the one that a load makes. */
    @Test
    void aLoopOverAMapSeesLaterWritesAndEachKeyOnce() {
        Map<Integer, Integer> prices = new HashMap<>(1_024);
        prices.putAll(Map.of(15, 100, 17, 200, 32, 300));
        assertThat(reloadedAtEachElement(Generator.of(out -> raise(out, prices))))
                .containsExactly(100, 201, 302);
    }

    @Durable
    @Suspends
    static void restock(Generator.Out<Object> out) {
        Map<String, Integer> stock = STOCK;
        List<String> sizes = SIZES;
        out.yield("held");
        stock.put("tea", sizes.size());
    }

    @Test
    void aMutableStaticComesBackAsItselfAndAConstantByValue() {
        Generator<Object> generator = Generator.of(MeaningTest::restock);
        generator.next();
        byte[] bytes = SNAPSHOTS.save(generator);
        assertThat(SNAPSHOTS.describe(bytes))
                .contains("STOCK")
                .contains("\"S\", \"M\"")
                .doesNotContain("SIZES");
        assertThat(SNAPSHOTS.<Generator<Object>>load(bytes).hasNext()).isFalse();
        assertThat(STOCK).containsEntry("tea", 2);
    }

    @Test
    void aRecordWhoseConstructorWouldChangeItAgainIsRefused() {
        assertThatThrownBy(() -> save(SNAPSHOTS, new Taxed(100))).hasMessageContaining("changes what it is given");
        Tidy tidy = new Tidy(" tea ", new ArrayList<>(List.of("green")));
        assertThat(copy(tidy)).isEqualTo(tidy);
    }

    @Test
    void anImmutableClassIsBuiltByItsConstructorAndBringsTheClassesOfItsFields() {
        Address copy = copy(new Address("Elm", List.of(new Zone(4))));
        assertThat(copy.street).isEqualTo("Elm");
        assertThat(copy.zones).containsExactly(new Zone(4));
    }

    static List<Object> reloadedAtEachElement(Generator<Object> start) {
        List<Object> elements = new ArrayList<>();
        for (Generator<Object> each = start; each.hasNext(); each = SNAPSHOTS.load(SNAPSHOTS.save(each))) {
            elements.add(each.next());
        }
        return elements;
    }

    private static <T> T copy(T value) {
        return (T) SNAPSHOTS.<Generator<Object>>load(save(SNAPSHOTS, value)).next();
    }
}
