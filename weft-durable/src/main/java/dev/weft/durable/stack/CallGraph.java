package dev.weft.durable.stack;

import dev.weft.durable.reflect.Reflection;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which durable methods may call which. A call is taken to reach each overload and each override that may be stored. */
final class CallGraph {
    private final Supplier<Stream<Class<?>>> receivers;
    private final Map<Place, Set<StoredMethod>> callees = new ConcurrentHashMap<>();

    /** {@code receivers} are the classes whose instances a stack can hold. */
    CallGraph(Supplier<Stream<Class<?>>> receivers) {
        this.receivers = receivers;
    }

    Set<StoredMethod> calleesAt(Place place) {
        return callees.computeIfAbsent(place, key -> targets(place.receiver, place.calleeName()));
    }

    /** The durable methods that a call of this name on a class or interface may enter. */
    Set<StoredMethod> targets(Class<?> receiver, String name) {
        Set<StoredMethod> found = new LinkedHashSet<>();
        addInherited(receiver, name, found);
        receivers.get().filter(receiver::isAssignableFrom).forEach(type -> addInherited(type, name, found));
        return found;
    }

    private static void addInherited(@Nullable Class<?> type, String name, Set<StoredMethod> found) {
        if (type == null || Reflection.isJdk(type)) {
            return;
        }
        StoredMethod.in(type).stream()
                .filter(method -> method.javaName.equals(name))
                .forEach(found::add);
        addInherited(type.getSuperclass(), name, found);
        Stream.of(type.getInterfaces()).forEach(each -> addInherited(each, name, found));
    }

    /** Some methods, and all that they may call in turn. */
    Set<StoredMethod> reachableFrom(Collection<StoredMethod> roots) {
        Set<StoredMethod> reached = new LinkedHashSet<>();
        Deque<StoredMethod> work = new ArrayDeque<>(roots);
        while (!work.isEmpty()) {
            StoredMethod method = work.remove();
            if (reached.add(method)) {
                method.places.forEach(place -> work.addAll(calleesAt(place)));
            }
        }
        return reached;
    }
}
