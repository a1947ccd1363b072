package dev.weft.durable.stack;

import dev.weft.durable.format.Refusal;
import dev.weft.durable.runtime.Resumable;
import dev.weft.internal.reflect.DeclaredMethods;
import dev.weft.runtime.Code;
import dev.weft.runtime.Forwards;
import dev.weft.runtime.Frame;
import dev.weft.runtime.Point;
import dev.weft.runtime.Values;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A {@code @Durable} method of the running program, as the compiler described it. */
record StoredMethod(String name, Code code, List<Place> places, List<Place> retries) {
    /** A point at which the method may be stored. */
    record Place(int index, int line, String label, String callee, Class<?> result, List<Slot> slots) {}

    /** A variable or a loop; {@link Resumable.Kind} says what its values are. */
    record Slot(
            Resumable.Kind kind, String name, String type, Class<?> erased, List<Point.Value> values, boolean needed) {
        @Nullable
        Object get(Frame frame, int part) {
            return Values.get(frame, values.get(part));
        }

        void set(Frame frame, int part, @Nullable Object value) {
            Values.set(frame, values.get(part), value);
        }
    }

    /** {@code forwarders} has the name and descriptor of each lambda that is marked {@link Forwards}. */
    private record Declared(List<StoredMethod> methods, Set<String> forwarders) {}

    private static final ClassValue<Declared> DECLARED = new ClassValue<>() {
        @Override
        protected Declared computeValue(Class<?> type) {
            Declared declared = new Declared(new ArrayList<>(), new HashSet<>());
            for (Method method : DeclaredMethods.of(type)) {
                Resumable description = method.getAnnotation(Resumable.class);
                if (description != null) {
                    declared.methods.add(read(type, method.getName(), description));
                } else if (method.isAnnotationPresent(Forwards.class)) {
                    MethodType signature = MethodType.methodType(method.getReturnType(), method.getParameterTypes());
                    declared.forwarders.add(method.getName() + signature.descriptorString());
                }
            }
            return declared;
        }
    };

    static List<StoredMethod> in(Class<?> type) {
        return DECLARED.get(type).methods;
    }

    static Optional<StoredMethod> of(Code code) {
        return in(code.owner()).stream().filter(method -> method.code == code).findFirst();
    }

    static boolean forwards(Code code) {
        return DECLARED.get(code.owner()).forwarders.contains(code.name() + code.descriptor());
    }

    Optional<Place> at(int index) {
        Optional<Place> found =
                places.stream().filter(place -> place.index == index).findFirst();
        return found.or(
                () -> retries.stream().filter(place -> place.index == index).findFirst());
    }

    /** The point before the arguments of the call at a place. Only for a transaction is that another point. */
    Place before(Place place) {
        return retries.stream()
                .filter(retry -> retry.label.equals(place.label))
                .findFirst()
                .orElse(place);
    }

    Optional<Place> at(@Nullable String label) {
        return places.stream().filter(place -> place.label.equals(label)).findFirst();
    }

    /** The descriptor of the method's result. */
    String result() {
        return code.descriptor().substring(code.descriptor().indexOf(')') + 1);
    }

    private static StoredMethod read(Class<?> owner, String getter, Resumable description) {
        Code code = link(owner, getter);
        Function<Resumable.At[], List<Place>> places = points -> Stream.of(points)
                .map(at -> new Place(
                        at.index(),
                        code.point(at.index()).line(),
                        at.label(),
                        at.callee(),
                        resolve(at.result(), owner),
                        Stream.of(at.locals()).map(local -> slot(local, owner)).toList()))
                .toList();
        return new StoredMethod(
                description.name(), code, places.apply(description.points()), places.apply(description.retries()));
    }

    private static Code link(Class<?> owner, String getter) {
        StoredMethod.class.getModule().addReads(owner.getModule());
        try {
            return (Code) MethodHandles.privateLookupIn(owner, MethodHandles.lookup())
                    .findStatic(owner, getter, MethodType.methodType(Code.class))
                    .invokeExact();
        } catch (IllegalAccessException e) {
            throw new Refusal("the module of " + owner.getName() + " must open its package to dev.weft.durable", e);
        } catch (Throwable e) {
            throw new Refusal(owner.getName() + " cannot be linked: " + e, e);
        }
    }

    private static Slot slot(Resumable.Local local, Class<?> owner) {
        List<String> descriptors = switch (local.kind()) {
            case VARIABLE -> List.of(local.descriptor());
            case ARRAY_LOOP -> List.of(local.descriptor(), "I", "I");
            case ITERABLE_LOOP -> List.of("Ljava/util/Iterator;", "Ljava/lang/Object;", "I");
        };
        List<Point.Value> values = new ArrayList<>();
        for (int field : local.fields()) {
            values.add(new Point.Value(Point.Role.LOCAL, field, descriptors.get(values.size()), local.name()));
        }
        return new Slot(
                local.kind(), local.name(), local.type(), resolve(local.descriptor(), owner), values, local.needed());
    }

    /** The descriptor comes from the program's own class file, never from a snapshot. */
    private static Class<?> resolve(String descriptor, Class<?> owner) {
        return MethodType.fromMethodDescriptorString("()" + descriptor, owner.getClassLoader())
                .returnType();
    }
}
