"""What staff are told of damage that a reader forgave, and of what it passed over."""

from engine.base.notes import Note
from engine.formats.documents.document import Remark

NOTES: dict[Remark, Note] = {
    "cut_short": Note("It may have been cut short. Check in your mail program that nothing is missing."),
    "headers": Note("Its headers are not written as usual. Check the sender and the subject."),
    "base64": Note("A part of it was packed wrongly, and was read all the same."),
    "encoding": Note("Its encoding was guessed. If the words look wrong, open the file in another encoding."),
    "hidden_text": Note("It has text that a reader would not see, which was left out."),
    "signature": Note("It has a digital signature, which was not checked."),
}
