package dev.weft.durable.stack;

import dev.weft.durable.format.Outline;
import dev.weft.durable.runtime.Resumable;
import java.lang.invoke.MethodType;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A point at which a {@code @Durable} method may be stored. Each exists once, so places compare by identity. */
final class Place {
    private static final String RUN = "Run.";

    final StoredMethod method;
    final int index;
    final String label;
    final Class<?> receiver;

    /** Such as {@code order: ship}. */
    final String title;

    /** Such as {@code Run.sleep}. */
    final String callee;

    /** The name of the step or signal, if the source gives it as a constant; otherwise empty. */
    final String subject;

    final Class<?> result;
    final List<Slot> slots;

    /** What a snapshot stores for the slots. */
    final List<Outline.Variable> variables;

    /** The classes that a {@code catch} or {@code instanceof} of this method may test for after the call. */
    final List<Class<?>> tested;

    private final BitSet ahead = new BitSet();

    Place(StoredMethod method, Resumable.At at) {
        this.method = method;
        this.index = at.index();
        this.label = at.label();
        this.title = method.name + ": " + label;
        this.receiver = at.receiver();
        this.callee = at.callee();
        this.subject = callee.startsWith(RUN) && !isSleep() ? at.literal() : "";
        this.result = resolve(at.result());
        this.slots = Stream.of(at.locals())
                .map(local -> Slot.of(local, resolve(local.descriptor())))
                .toList();
        this.variables =
                slots.stream().flatMap(slot -> slot.variables().stream()).toList();
        this.tested = List.of(at.tested());
        IntStream.of(at.ahead()).forEach(ahead::set);
    }

    /** This initialises the method's class. */
    Outline.Site site() {
        int line = method.code().point(index).line();
        return new Outline.Site(method.name, label, callee, line, method.version, subject, variables);
    }

    /** The name of the method that is called here. */
    String calleeName() {
        return callee.substring(callee.lastIndexOf('.') + 1);
    }

    /** Whether a run can begin this call afresh. It cannot begin a sleep, which is stored after its arguments. */
    boolean canBegin() {
        return callee.startsWith(RUN) && !isSleep();
    }

    private boolean isSleep() {
        return callee.equals(RUN + "sleep");
    }

    /** Whether another call of the method can follow this one, within one turn of each loop. */
    boolean leadsTo(Place other) {
        return ahead.get(method.positionOf(other.label));
    }

    /** The descriptor comes from the program's own class file, never from a snapshot. */
    private Class<?> resolve(String descriptor) {
        return MethodType.fromMethodDescriptorString("()" + descriptor, method.owner.getClassLoader())
                .returnType();
    }
}
