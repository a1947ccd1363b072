package dev.weft.compiler.weave.durable;

import static org.objectweb.asm.Opcodes.*;

import dev.weft.compiler.model.WeaveException;
import dev.weft.compiler.weave.code.Abi;
import dev.weft.compiler.weave.code.CodeBuilder;
import dev.weft.compiler.weave.code.Types;
import dev.weft.compiler.weave.durable.DurablePoints.Prepared;
import dev.weft.compiler.weave.durable.DurablePoints.Stored;
import dev.weft.compiler.weave.durable.NamedSlots.Named;
import dev.weft.compiler.weave.flow.TailCalls;
import dev.weft.compiler.weave.machine.FrameLayout;
import dev.weft.compiler.weave.machine.FrameLayout.Point;
import dev.weft.compiler.weave.machine.FrameLayout.Role;
import dev.weft.compiler.weave.machine.FrameLayout.Value;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.objectweb.asm.AnnotationVisitor;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Leaves in a class what snapshots need to know of it, as annotations. */
public final class ResumableAnnotations {
    private static final String RESUMABLE = "Ldev/weft/durable/runtime/Resumable";
    private static final String FORWARDS = "Ldev/weft/runtime/Forwards;";

    private ResumableAnnotations() {}

    /** Marks a lambda that has nothing left to do after any of its calls, but to drop or box the result. */
    public static void markIfForwarding(MethodNode method, Set<MethodInsnNode> points) {
        if (TailCalls.onlyForwards(method, points)) {
            method.visitAnnotation(FORWARDS, true);
        }
    }

    /**
     * Moves the method's {@code Code} constant to a method of its own, which a JVM can call before any frame exists, and
     * describes the stored points on that. The constant is in one of the methods that were added after {@code twin}.
     */
    public static void describe(
            ClassNode owner, MethodNode twin, Prepared prepared, FrameLayout layout, String suffix) {
        if (prepared.points().isEmpty()) {
            return;
        }
        for (MethodNode helper :
                List.copyOf(owner.methods.subList(owner.methods.indexOf(twin), owner.methods.size()))) {
            for (AbstractInsnNode insn : helper.instructions.toArray()) {
                if (insn instanceof InvokeDynamicInsnNode constant && constant.bsm.equals(Abi.LINK_CODE)) {
                    CodeBuilder body =
                            new CodeBuilder().add(constant.clone(Map.of())).op(ARETURN);
                    MethodNode getter = body.toMethod(ACC_PRIVATE | ACC_STATIC, "code" + suffix, constant.desc);
                    annotate(getter.visitAnnotation(RESUMABLE + ";", true), prepared, layout);
                    owner.methods.add(getter);
                    helper.instructions.insert(constant, new CodeBuilder().invokeOwn(owner, getter).list);
                    helper.instructions.remove(constant);
                    return;
                }
            }
        }
    }

    private static void annotate(AnnotationVisitor method, Prepared prepared, FrameLayout layout) {
        method.visit("name", prepared.name());
        method.visit("method", prepared.method());
        method.visit("version", prepared.version());
        annotate(method.visitArray("points"), prepared.points(), layout);
        annotate(method.visitArray("retries"), prepared.retries(), layout);
    }

    private static void annotate(AnnotationVisitor points, List<Stored> all, FrameLayout layout) {
        for (Stored stored : all) {
            Point point = layout.points().stream()
                    .filter(each -> each.call().equals(stored.suspends()))
                    .findFirst()
                    .orElseThrow();
            AnnotationVisitor at = points.visitAnnotation(null, RESUMABLE + "$At;");
            at.visit("index", point.index());
            at.visit("label", stored.source().label());
            Type receiver = Type.getObjectType(stored.call().owner);
            at.visit("receiver", receiver);
            at.visit(
                    "callee", Types.simpleName(receiver) + "." + stored.source().method());
            at.visit("literal", Objects.requireNonNullElse(stored.source().literal(), ""));
            at.visit("ahead", stored.sequel().calls().stream().mapToInt(i -> i).toArray());
            AnnotationVisitor tested = at.visitArray("tested");
            stored.sequel().tested().forEach(type -> tested.visit(null, type));
            at.visit("result", stored.source().result());
            AnnotationVisitor locals = at.visitArray("locals");
            stored.locals()
                    .forEach(named -> annotate(locals.visitAnnotation(null, RESUMABLE + "$Local;"), named, point));
        }
    }

    private static void annotate(AnnotationVisitor local, Named named, Point point) {
        List<Value> values = point.values();
        Value first = point.local(named.slot());
        boolean iterable = named.kind() == NamedSlots.Kind.ITERABLE_LOOP;
        if (first == null || (first.role() == Role.ITERATOR) != iterable) {
            throw new WeaveException(
                    "A @Durable method cannot keep " + named.name() + " here. Give it a type that this class can name",
                    Math.max(0, point.line()),
                    null);
        }
        int from = values.indexOf(first);
        int count = named.kind() == NamedSlots.Kind.VARIABLE ? 1 : 3;
        local.visitEnum("kind", RESUMABLE + "$Kind;", named.kind().name());
        local.visit("name", named.name());
        local.visit("type", named.type());
        local.visit("descriptor", named.declared().getDescriptor());
        local.visit(
                "fields",
                values.subList(from, from + count).stream()
                        .mapToInt(Value::field)
                        .toArray());
        local.visit("needed", named.needed());
    }
}
