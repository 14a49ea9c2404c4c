import { drawConversation } from './conversation.js';
import { drawModals } from './modal.js';
import { drawNavigation } from './navigation.js';
import { start } from './store.js';

start(() => {
  drawNavigation();
  drawConversation();
  drawModals();
});
