import { photoForBrowser } from '../../images/browser';
import { defineTask } from '../task';

export default defineTask('browser-photo', photoForBrowser);
