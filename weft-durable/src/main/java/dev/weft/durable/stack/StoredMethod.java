package dev.weft.durable.stack;

import dev.weft.durable.format.Refusal;
import dev.weft.durable.runtime.Resumable;
import dev.weft.internal.reflect.DeclaredMethods;
import dev.weft.runtime.Code;
import dev.weft.runtime.Forwards;
import dev.weft.runtime.Frame;
import dev.weft.runtime.Values;
import java.lang.annotation.IncompleteAnnotationException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A {@code @Durable} method of the running program, as the compiler described it. Each exists once. */
final class StoredMethod {
    private record Signature(String name, String descriptor) {}

    /** {@code forwarders} are the lambdas that are marked {@link Forwards}. */
    private record Declared(List<StoredMethod> methods, Set<Signature> forwarders) {}

    private static final ClassValue<Declared> DECLARED = new ClassValue<>() {
        @Override
        protected Declared computeValue(Class<?> type) {
            Declared declared = new Declared(new ArrayList<>(), new HashSet<>());
            for (Method method : DeclaredMethods.of(type)) {
                Resumable description = method.getAnnotation(Resumable.class);
                if (description != null) {
                    declared.methods.add(new StoredMethod(type, method.getName(), description));
                } else if (method.isAnnotationPresent(Forwards.class)) {
                    MethodType signature = MethodType.methodType(method.getReturnType(), method.getParameterTypes());
                    declared.forwarders.add(new Signature(method.getName(), signature.descriptorString()));
                }
            }
            declared.methods.sort(Comparator.comparing(method -> method.name));
            return declared;
        }
    };

    /** The name that frames are stored under. */
    final String name;

    final int version;
    final Class<?> owner;
    final String javaName;
    final List<Place> places;
    private final List<Place> retries;
    private final Map<String, Integer> positions = new HashMap<>();
    private final Map<Integer, Place> byIndex = new HashMap<>();
    private final String codeGetter;

    /** Linked when first needed, since that initialises the class. */
    private volatile @Nullable Code code;

    private volatile Values.@Nullable Room room;
    private volatile @Nullable String result;

    private StoredMethod(Class<?> owner, String codeGetter, Resumable description) {
        this.name = description.name();
        this.owner = owner;
        this.codeGetter = codeGetter;
        try {
            this.version = description.version();
        } catch (IncompleteAnnotationException ofAnotherAbi) {
            link(); // This refuses the class, and says to rebuild it.
            throw ofAnotherAbi;
        }
        this.javaName = description.method();
        this.places =
                Stream.of(description.points()).map(at -> new Place(this, at)).toList();
        this.retries =
                Stream.of(description.retries()).map(at -> new Place(this, at)).toList();
        places.forEach(place -> positions.put(place.label, positions.size()));
        Stream.concat(places.stream(), retries.stream()).forEach(place -> byIndex.put(place.index, place));
    }

    static List<StoredMethod> in(Class<?> type) {
        return DECLARED.get(type).methods;
    }

    /** Where a frame is suspended; null unless its method is durable. */
    static @Nullable Place placeOf(Frame frame) {
        Code origin = frame.code().origin();
        for (StoredMethod method : in(origin.owner())) {
            Code linked = method.code;
            if (linked == null ? method.javaName.equals(origin.name()) && method.code() == origin : linked == origin) {
                return method.byIndex.get(frame.point);
            }
        }
        return null;
    }

    static boolean forwards(Code code) {
        Set<Signature> forwarders = DECLARED.get(code.owner()).forwarders;
        return !forwarders.isEmpty() && forwarders.contains(new Signature(code.name(), code.descriptor()));
    }

    /** The point before the arguments of the call at a place. Only for a transaction is that another point. */
    Place before(Place place) {
        for (Place retry : retries) {
            if (retry.label.equals(place.label)) {
                return retry;
            }
        }
        return place;
    }

    Optional<Place> at(String label) {
        return Optional.ofNullable(positions.get(label)).map(places::get);
    }

    int positionOf(String label) {
        return Objects.requireNonNull(positions.get(label));
    }

    /** Such as {@code "charge", "ship"}. */
    String labels() {
        return places.stream().map(place -> '"' + place.label + '"').collect(Collectors.joining(", "));
    }

    /** The names of the variables and loops that it stores at any place. */
    Set<String> localNames() {
        Set<String> names = new TreeSet<>();
        places.forEach(place -> place.slots.forEach(slot -> names.add(slot.name())));
        return names;
    }

    /** The descriptor of the method's result. */
    String result() {
        String known = result;
        if (known == null) {
            String descriptor = code().descriptor();
            result = known = descriptor.substring(descriptor.indexOf(')') + 1);
        }
        return known;
    }

    boolean returnsPrimitive() {
        return result().length() == 1 && !result().equals("V");
    }

    /** A frame with no values yet. It has an alias of the code to itself, by which {@link Gaps} knows it. */
    Frame blankFrame(Place place, @Nullable Frame caller) {
        Values.Room known = room;
        if (known == null) {
            room = known = Values.roomFor(code());
        }
        return Values.blank(code().alias(), known, place.index, caller);
    }

    Code code() {
        Code linked = code;
        if (linked == null) {
            code = linked = link();
        }
        return linked;
    }

    private Code link() {
        StoredMethod.class.getModule().addReads(owner.getModule());
        try {
            return (Code) MethodHandles.privateLookupIn(owner, MethodHandles.lookup())
                    .findStatic(owner, codeGetter, MethodType.methodType(Code.class))
                    .invokeExact();
        } catch (IllegalAccessException e) {
            throw new Refusal("the module of " + owner.getName() + " must open its package to dev.weft.durable", e);
        } catch (Throwable e) {
            throw new Refusal(owner.getName() + " cannot be linked: " + e, e);
        }
    }
}
