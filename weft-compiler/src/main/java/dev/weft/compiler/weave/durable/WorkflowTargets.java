package dev.weft.compiler.weave.durable;

import static org.objectweb.asm.Opcodes.*;

import dev.weft.compiler.weave.code.CodeBuilder;
import dev.weft.compiler.weave.link.CallLinker;
import dev.weft.compiler.weave.link.CallLinker.Link;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Makes each lambda or method reference that is a workflow say which methods it calls. Reflection cannot tell, and
 * {@code Engine.register} needs to know in order to check those methods before any run enters them.
 */
public final class WorkflowTargets {
    private static final String WORKFLOWS = "dev/weft/durable/runtime/Workflows";
    private static final Set<String> INTERFACES =
            Set.of("Ldev/weft/durable/Engine$Workflow;", "Ldev/weft/durable/Engine$VoidWorkflow;");

    private WorkflowTargets() {}

    /** Runs before the lambdas are rewritten, while each still points at the method that its source names. */
    public static void announce(ClassNode owner, CallLinker calls) {
        for (MethodNode method : owner.methods) {
            for (AbstractInsnNode insn : method.instructions.toArray()) {
                if (insn instanceof InvokeDynamicInsnNode site
                        && INTERFACES.contains(Type.getReturnType(site.desc).getDescriptor())
                        && site.bsmArgs.length > 1
                        && site.bsmArgs[1] instanceof Handle body) {
                    CodeBuilder code = new CodeBuilder();
                    targets(owner, body, calls).forEach(target -> announce(target, code));
                    method.instructions.insert(site, code.list);
                }
            }
        }
    }

    private static void announce(MethodInsnNode target, CodeBuilder code) {
        String descriptor = "(Ljava/lang/Object;Ljava/lang/Class;Ljava/lang/String;)V";
        code.op(DUP).constant(Type.getObjectType(target.owner)).constant(target.name);
        code.add(new MethodInsnNode(INVOKESTATIC, WORKFLOWS, "calls", descriptor));
    }

    /** The suspending calls in a lambda's body, or the one call that a method reference makes. */
    private static List<MethodInsnNode> targets(ClassNode owner, Handle body, CallLinker calls) {
        for (MethodNode lambda : owner.methods) {
            if ((lambda.access & ACC_SYNTHETIC) != 0
                    && body.getOwner().equals(owner.name)
                    && lambda.name.equals(body.getName())
                    && lambda.desc.equals(body.getDesc())) {
                return Stream.of(lambda.instructions.toArray())
                        .filter(MethodInsnNode.class::isInstance)
                        .map(MethodInsnNode.class::cast)
                        .filter(call -> calls.link(call) != Link.PLAIN)
                        .toList();
            }
        }
        return List.of(new MethodInsnNode(INVOKEVIRTUAL, body.getOwner(), body.getName(), body.getDesc()));
    }
}
