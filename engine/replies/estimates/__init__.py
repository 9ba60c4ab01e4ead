"""The whitelisted calculations: what the message asks for, the arithmetic, and the sentence that states it."""
