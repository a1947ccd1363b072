package dev.weft.runtime.jdk;

import dev.weft.internal.generator.StepperIterator;
import dev.weft.runtime.generator.Steppable;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * A default method of the JDK's collections, and what is known of the classes that override it. Classes are named
 * without {@code java.util.}, and a name that ends in {@code *} is a prefix. A subclass is never listed, since it may
 * override the methods that the suspending version calls and the JDK's does not.
 */
final class Operation extends ClassValue<Integer> {
    private static final String HASH_VIEWS = "HashMap$* LinkedHashMap$Linked*";
    private static final String MAPS = "HashMap LinkedHashMap TreeMap";
    private static final String CONCURRENT_MAP = "concurrent.ConcurrentHashMap";
    private static final String COPY_ON_WRITE = "concurrent.CopyOnWriteArray*";
    private static final String QUEUES = "concurrent.ArrayBlockingQueue* concurrent.PriorityBlockingQueue";

    static final Operation FOR_EACH = new Operation(Iterable.class, "forEach", Consumer.class)
            .likeDefault("ImmutableCollections$* Arrays$ArrayList Collections$Empty* Collections$Singleton*")
            .likeDefault("Collections$CopiesList concurrent.CopyOnWriteArrayList concurrent.CopyOnWriteArraySet")
            .listed("ArrayList ArrayDeque PriorityQueue " + HASH_VIEWS)
            .locking(QUEUES);
    static final Operation FOR_EACH_REMAINING = new Operation(Iterator.class, "forEachRemaining", Consumer.class)
            .likeDefault("Collections$EmptyIterator concurrent.CopyOnWriteArrayList$COWIterator ArrayDeque$*")
            .listed("ArrayList$* LinkedList$ListItr")
            .locking("Vector$* " + QUEUES);
    static final Operation REMOVE_IF = new Operation(Collection.class, "removeIf", Predicate.class)
            .listed("ArrayList")
            .locking(COPY_ON_WRITE + " Vector " + QUEUES);
    static final Operation REPLACE_ALL = new Operation(List.class, "replaceAll", UnaryOperator.class)
            .likeDefault("Arrays$ArrayList")
            .listed("ArrayList")
            .locking(COPY_ON_WRITE);
    static final Operation MAP_FOR_EACH = new Operation(Map.class, "forEach", BiConsumer.class)
            .likeDefault("ImmutableCollections$* Collections$EmptyMap Collections$SingletonMap")
            .listed(MAPS);
    static final Operation MAP_REPLACE_ALL = new Operation(Map.class, "replaceAll", BiFunction.class).listed(MAPS);
    static final Operation COMPUTE_IF_ABSENT = computing("computeIfAbsent", Object.class, Function.class);
    static final Operation COMPUTE_IF_PRESENT = computing("computeIfPresent", Object.class, BiFunction.class);
    static final Operation COMPUTE = computing("compute", Object.class, BiFunction.class);
    static final Operation MERGE = computing("merge", Object.class, Object.class, BiFunction.class);

    private static final Route[] ROUTES = Route.values();

    private final Class<?> declarer;
    private final String name;
    private final Class<?>[] parameters;
    private String likeDefault = "";
    private String listed = "";
    private String locking = "Collections$Synchronized*";

    private Operation(Class<?> declarer, String name, Class<?>... parameters) {
        this.declarer = declarer;
        this.name = name;
        this.parameters = parameters;
    }

    private static Operation computing(String name, Class<?>... parameters) {
        return new Operation(Map.class, name, parameters).listed(MAPS).locking(CONCURRENT_MAP);
    }

    private Operation likeDefault(String classes) {
        likeDefault += " " + classes;
        return this;
    }

    private Operation listed(String classes) {
        listed += " " + classes;
        return this;
    }

    private Operation locking(String classes) {
        locking += " " + classes;
        return this;
    }

    Route routeFor(Object receiver) {
        return ROUTES[get(receiver.getClass())];
    }

    /** The answer is kept as a number: an object of Weft's, held by a JDK class, would pin Weft's class loader. */
    @Override
    @SuppressWarnings("EnumOrdinal")
    protected Integer computeValue(Class<?> type) {
        return decide(type).ordinal();
    }

    private Route decide(Class<?> type) {
        if (Steppable.class.isAssignableFrom(type) || StepperIterator.class.isAssignableFrom(type)) {
            return Route.DEFAULT;
        }
        Method method;
        try {
            method = type.getMethod(name, parameters);
        } catch (NoSuchMethodException | LinkageError unreadable) {
            return Route.REAL; // Another of its methods may name a class that is absent.
        }
        if (method.getDeclaringClass() == declarer || isAmong(type, likeDefault)) {
            return Route.DEFAULT;
        }
        if (isAmong(type, listed)) {
            return Route.LISTED;
        }
        boolean locks = Modifier.isSynchronized(method.getModifiers()) || isAmong(method.getDeclaringClass(), locking);
        return locks ? Route.REAL_UNDER_LOCK : Route.REAL;
    }

    private static boolean isAmong(Class<?> type, String classes) {
        for (String each : classes.strip().split(" ", -1)) {
            String full = "java.util." + each;
            if (each.endsWith("*")
                    ? type.getName().startsWith(full.substring(0, full.length() - 1))
                    : type.getName().equals(full)) {
                return true;
            }
        }
        return false;
    }
}
