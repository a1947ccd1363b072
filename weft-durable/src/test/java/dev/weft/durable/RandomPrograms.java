package dev.weft.durable;

import dev.weft.Generator;
import dev.weft.Suspends;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.ConcurrentModificationException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Random;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Generates programs over collections, views, records and exceptions, and runs them as durable generators. */
@SuppressWarnings({"unchecked", "JdkObsolete", "UnusedLabel", "LabelledBreakTarget"})
final class RandomPrograms {
    /** One statement. {@code body} is empty unless it is a loop or a {@code try}. */
    record Statement(Kind kind, int target, int source, int choice, int number, List<Statement> body) {}

    enum Kind {
        CREATE,
        DERIVE,
        WRITE,
        FORGET,
        LOOP,
        TRY,
        THROW
    }

    record Holder(Object content) {}

    record Defensive(List<Object> items) {
        Defensive {
            items = Collections.unmodifiableList(new ArrayList<>(items));
        }
    }

    record Taxed(int cents) {
        Taxed {
            cents += cents / 2;
        }
    }

    static class Declined extends RuntimeException {
        private static final long serialVersionUID = 1;
        final int code;

        Declined(int code) {
            super("declined with " + code);
            this.code = code;
        }
    }

    /** No code names this class as one to allow, and its field cannot be stored. */
    static final class Disconnected extends IllegalStateException {
        private static final long serialVersionUID = 1;

        @SuppressWarnings("serial")
        final Object socket = new Thread();
    }

    static final Snapshots SNAPSHOTS = Snapshots.builder()
            .allow(Statement.class, Holder.class, Defensive.class, Taxed.class)
            .build();

    private static final List<Object> REGISTRY = new ArrayList<>();
    private static final int VARIABLES = 3;
    private static final int KEYS = 8;

    private RandomPrograms() {}

    static List<Statement> generate(Random random) {
        List<Statement> program = new ArrayList<>();
        program.add(new Statement(Kind.CREATE, 0, 0, random.nextInt(1_000), 0, List.of()));
        program.addAll(block(random, 8, 2));
        return program;
    }

    private static List<Statement> block(Random random, int length, int depth) {
        List<Kind> kinds = new ArrayList<>(List.of(Kind.CREATE, Kind.FORGET, Kind.DERIVE, Kind.DERIVE, Kind.DERIVE));
        kinds.addAll(Collections.nCopies(5, Kind.WRITE));
        kinds.addAll(depth > 0 ? List.of(Kind.LOOP, Kind.LOOP, Kind.TRY) : List.of(Kind.THROW));
        return Stream.generate(() -> kinds.get(random.nextInt(kinds.size())))
                .limit(length)
                .map(kind -> new Statement(
                        kind,
                        random.nextInt(VARIABLES),
                        random.nextInt(VARIABLES),
                        random.nextInt(1_000),
                        random.nextInt(KEYS),
                        kind == Kind.LOOP || kind == Kind.TRY
                                ? block(random, 1 + random.nextInt(2), depth - 1)
                                : List.of()))
                .toList();
    }

    /** Its elements describe all the variables after each statement. */
    static Generator<String> start(List<Statement> program) {
        REGISTRY.clear();
        Collections.addAll(REGISTRY, 1, 2, 3);
        return Generator.of(out -> main(out, program));
    }

    @Durable("random main")
    @Suspends
    private static void main(Generator.Out<String> out, List<Statement> program) {
        Object[] variables = new Object[VARIABLES];
        for (Statement statement : program) {
            try {
                execute(out, statement, variables);
            } catch (Declined e) {
                declined:
                out.yield("declined");
                code:
                out.yield(e.code + " " + e.getMessage());
            } catch (Disconnected e) {
                disconnected:
                out.yield("disconnected");
            } catch (RuntimeException e) {
                failed:
                out.yield(e.getClass().getName());
            }
        }
    }

    @Durable("random statement")
    @Suspends
    private static void execute(Generator.Out<String> out, Statement statement, Object[] variables) {
        switch (statement.kind) {
            case CREATE -> variables[statement.target] = create(statement.choice);
            case DERIVE ->
                variables[statement.target] =
                        derive(variables[statement.source], statement.choice, variables[statement.target]);
            case WRITE -> write(variables[statement.source], statement.choice, statement.number);
            case FORGET -> variables[statement.target] = null;
            case THROW -> throw statement.choice % 2 == 0 ? new Declined(statement.number) : new Disconnected();
            case LOOP -> {
                int turns = 0;
                for (Object element : elementsOf(variables[statement.source], statement.choice)) {
                    element:
                    out.yield("took " + describe(element));
                    if (statement.number < 3 && element instanceof Map.Entry) {
                        write(element, 0, statement.number);
                    }
                    loop:
                    executeAll(out, statement.body, variables);
                    if (++turns == KEYS) {
                        break;
                    }
                }
            }
            case TRY -> {
                try {
                    attempt:
                    executeAll(out, statement.body, variables);
                } catch (RuntimeException e) {
                    out.yield("compensating");
                    throw e;
                }
            }
        }
        state:
        out.yield(describe(variables));
    }

    @Durable("random block")
    @Suspends
    private static void executeAll(Generator.Out<String> out, List<Statement> block, Object[] variables) {
        for (Statement statement : block) {
            execute(out, statement, variables);
        }
    }

    private static Object create(int choice) {
        List<Object> three = List.of(1, 3, 5);
        Map<Object, Object> pairs = new TreeMap<>(Map.of(1, 10, 3, 30, 5, 10));
        return pick(
                choice,
                () -> new ArrayList<>(three),
                () -> new LinkedList<>(three),
                () -> new CopyOnWriteArrayList<>(three),
                () -> new ConcurrentLinkedQueue<>(three),
                () -> new HashSet<>(three),
                () -> new LinkedHashSet<>(three),
                () -> new TreeSet<>(three),
                () -> new Object[] {1, 3, 5},
                () -> new HashMap<>(Map.of(0, 10, 1, 30, 2, 10)),
                () -> new LinkedHashMap<>(pairs),
                () -> new TreeMap<>(pairs),
                () -> new ConcurrentHashMap<>(pairs),
                () -> REGISTRY,
                () -> three);
    }

    private static Object derive(Object from, int choice, Object otherwise) {
        if (from instanceof List<?> list) {
            return pick(
                    choice,
                    () -> Collections.unmodifiableList(list),
                    () -> Collections.synchronizedList(list),
                    () -> Collections.unmodifiableCollection(list),
                    () -> list.subList(0, list.size() / 2 + 1),
                    () -> new Defensive((List<Object>) list),
                    () -> new Taxed(list.size()),
                    () -> new Holder(list));
        } else if (from instanceof NavigableSet<?> set) {
            return pick(
                    choice,
                    () -> Collections.unmodifiableNavigableSet(set),
                    () -> Collections.synchronizedSortedSet(set),
                    () -> ((NavigableSet<Object>) set).headSet(4),
                    set::descendingSet);
        } else if (from instanceof Collection<?> all) {
            return pick(
                    choice,
                    () -> all instanceof Set<?> set
                            ? Collections.unmodifiableSet(set)
                            : Collections.unmodifiableCollection(all),
                    () -> Collections.synchronizedCollection(all),
                    () -> new Holder(all));
        } else if (from instanceof Map<?, ?> map) {
            return pick(
                    choice,
                    map::keySet,
                    map::values,
                    map::entrySet,
                    () -> map.entrySet().iterator().next(),
                    () -> Collections.unmodifiableMap(map),
                    () -> Collections.synchronizedMap(map),
                    () -> map instanceof SortedMap ? ((SortedMap<Object, ?>) map).headMap(4) : map);
        }
        return from instanceof Object[] array
                ? Arrays.asList(array)
                : from instanceof Holder holder ? holder.content : otherwise;
    }

    private static void write(Object to, int choice, int number) {
        if (to instanceof Object[] array) {
            array[number % array.length] = number;
        } else if (to instanceof Map.Entry) {
            ((Map.Entry<Object, Object>) to).setValue(number);
        } else if (to instanceof Map<?, ?> map) {
            pick(
                    choice,
                    () -> ((Map<Object, Object>) map).put(number, choice),
                    () -> ((Map<Object, Object>) map).replace(number | 1, choice),
                    () -> map.remove(number));
        } else if (to instanceof Collection<?> all) {
            pick(
                    choice,
                    () -> ((Collection<Object>) all).add(number),
                    () -> all.remove(number | 1),
                    () -> all instanceof List ? ((List<Object>) all).set(number % 3, number) : all.remove(10));
        }
    }

    private static Collection<?> elementsOf(Object value, int choice) {
        if (value instanceof Map<?, ?> map) {
            return (Collection<?>) pick(choice, map::keySet, map::values, map::entrySet);
        }
        return value instanceof Collection<?> all ? all : List.of(1, 2);
    }

    @SafeVarargs
    private static Object pick(int choice, Supplier<Object>... options) {
        return options[choice % options.length].get();
    }

    private static String describe(Object value) {
        try {
            return Arrays.deepToString(new Object[] {value});
        } catch (ConcurrentModificationException staleView) {
            return "a stale view";
        }
    }
}
