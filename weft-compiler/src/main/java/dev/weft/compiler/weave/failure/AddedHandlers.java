package dev.weft.compiler.weave.failure;

import static org.objectweb.asm.Opcodes.*;

import dev.weft.compiler.weave.code.CodeBuilder;
import dev.weft.compiler.weave.code.Instructions;
import dev.weft.compiler.weave.code.Types;
import dev.weft.compiler.weave.flow.TypeFlow;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Adds handlers that look at an exception and throw one from the same place, as far as the method's own handlers can tell.
 * Their code goes before the method's first line, so that debuggers and coverage tools do not take it for the user's.
 */
final class AddedHandlers {
    private final ClassNode owner;
    private final MethodNode method;

    /** Ends the code of the handlers. Null until there is one. */
    private @Nullable LabelNode body;

    AddedHandlers(ClassNode owner, MethodNode method) {
        this.owner = owner;
        this.method = method;
    }

    /** The types, by slot, of the locals that a handler must keep for {@code outer}. */
    List<Object> localsFor(List<TryCatchBlockNode> outer) {
        List<Object> slots = TypeFlow.neededBy(outer);
        // Byte Buddy refuses to put advice around a method if one of its frames leaves out a parameter.
        if (keepsParameters()) {
            TypeFlow.fillIn(slots, Types.toVerification(Types.parameters(owner, method)));
        }
        return slots;
    }

    /** javac's code does. Other compilers may give the slot of a parameter to a variable of another type. */
    private boolean keepsParameters() {
        List<Type> parameters = Types.parameters(owner, method);
        List<Object> listed = Types.toVerification(parameters);
        Map<Integer, Integer> stores = new HashMap<>();
        for (int i = 0; i < parameters.size(); i++) {
            stores.put(Types.size(parameters.subList(0, i)), parameters.get(i).getOpcode(ISTORE));
        }
        for (AbstractInsnNode insn : method.instructions) {
            if (insn instanceof FrameNode frame
                    && !frame.local.contains(UNINITIALIZED_THIS)
                    && Collections.indexOfSubList(frame.local, listed) != 0) {
                return false;
            }
            if (insn instanceof VarInsnNode store
                    && Instructions.isStore(store)
                    && store.var < Types.size(parameters)
                    && store.getOpcode() != stores.getOrDefault(store.var, NOP)) {
                return false;
            }
        }
        return true;
    }

    /**
     * Adds the code of a handler, and returns its label. The caller says what it covers.
     *
     * @param code replaces the exception on the stack with the one to throw
     * @param outer the handlers that may catch that one
     */
    LabelNode add(String caught, List<Object> slots, CodeBuilder code, List<TryCatchBlockNode> outer) {
        LabelNode start = new LabelNode();
        LabelNode end = new LabelNode();
        CodeBuilder handler = new CodeBuilder().target(start, TypeFlow.compact(slots), List.of(caught));
        method.instructions.insertBefore(body(), handler.add(code).op(ATHROW).add(end).list);
        for (TryCatchBlockNode block : outer) {
            method.tryCatchBlocks.add(new TryCatchBlockNode(start, end, block.handler, block.type));
        }
        return start;
    }

    private LabelNode body() {
        if (body == null) {
            body = new LabelNode();
            List<Object> locals = Types.toVerification(Types.parameters(owner, method));
            if (method.name.equals("<init>")) {
                locals.set(0, UNINITIALIZED_THIS);
            }
            CodeBuilder entry = new CodeBuilder().jump(GOTO, body).target(body, locals, List.of());
            method.instructions.insert(entry.apartFrom(method.instructions.getFirst()).list);
        }
        return body;
    }

    /** The instruction that throws a handler's exception again, or null if there is none. */
    static @Nullable AbstractInsnNode rethrow(LabelNode handler) {
        if (!(Instructions.executed(handler) instanceof VarInsnNode store) || store.getOpcode() != ASTORE) {
            return null;
        }
        // Once the slot is written again, it holds some other variable.
        for (AbstractInsnNode insn = store.getNext();
                insn != null && !Instructions.writes(insn, store.var);
                insn = insn.getNext()) {
            if (insn instanceof VarInsnNode load && load.getOpcode() == ALOAD && load.var == store.var) {
                AbstractInsnNode next = Instructions.executed(load.getNext());
                if (next.getOpcode() == ATHROW) {
                    return next;
                }
            }
        }
        return null;
    }
}
